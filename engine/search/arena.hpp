// Where one thread puts the new states that it finds. They never move, and are handed out as blocks of work.
#pragma once

#include <utility>
#include <vector>

#include "base/budget.hpp"
#include "search/pages.hpp"

namespace kr::search {

struct Block {
  Word* states;
  size_t count;
};

class Arena {
 public:
  Arena(size_t words, Budget& budget) : words_(words), budget_(budget) {}

  // Returns where its copy is.
  const Word* add(const Word* state) {
    if (next_ == block_end_) open_block();
    for (size_t i = 0; i < words_; ++i) next_[i] = state[i];
    return std::exchange(next_, next_ + words_);
  }
  // Right after an `add`.
  void take_back() { next_ -= words_; }

  // Appends to `blocks` all that was added since the last call.
  void hand_over(std::vector<Block>& blocks);

 private:
  void close_block();
  void open_block();

  size_t words_;
  Budget& budget_;
  std::vector<Pages> chunks_;
  std::vector<Block> closed_;
  Word* block_begin_ = nullptr;
  Word* next_ = nullptr;
  Word* block_end_ = nullptr;
  Word* chunk_end_ = nullptr;
};

}  // namespace kr::search
