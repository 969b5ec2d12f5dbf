#include "search/arena.hpp"

namespace kr::search {

constexpr size_t kBlockStates = 512;

void Arena::close_block() {
  if (next_ != block_begin_) closed_.push_back({block_begin_, (next_ - block_begin_) / words_});
  block_begin_ = block_end_ = next_;
}

// Chunks start small, so that a small model touches no huge page, and double up to 32 MiB.
void Arena::open_block() {
  close_block();
  const size_t block = kBlockStates * words_;
  if (static_cast<size_t>(chunk_end_ - next_) < block) {
    const size_t size = std::max(block, size_t{1} << std::min<size_t>(15 + chunks_.size(), 22));
    budget_.reserve(size * sizeof(Word));
    block_begin_ = next_ = chunks_.emplace_back(size).data();
    chunk_end_ = next_ + size;
  }
  block_end_ = next_ + block;
}

void Arena::hand_over(std::vector<Block>& blocks) {
  close_block();
  blocks.insert(blocks.end(), closed_.begin(), closed_.end());
  closed_.clear();
}

}  // namespace kr::search
