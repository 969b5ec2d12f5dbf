#include "search/recent.hpp"

#include "search/state_table.hpp"

namespace kr::search {

// The width is a constant if it is not 0. A hit is hard to predict, so every row is written, and kept by moving past
// it.
template <size_t kWidth>
size_t Recent::sift(const Word* rows, size_t count) {
  const size_t words = kWidth != 0 ? kWidth : words_;
  const int shift = shift_;
  Word* const cache = cache_.data();
  Word* const kept = kept_.data();
  size_t found = 0;
  for (const Word* row = rows; row != rows + count * words; row += words) {
    Word* const cached = cache + (hash_words(row, words) >> shift) * words;
    Word difference = 0;
    for (size_t w = 0; w < words; ++w) {
      const Word word = row[w];
      difference |= cached[w] ^ word;
      cached[w] = kept[found * words + w] = word;
    }
    found += difference != 0 ? 1 : 0;
  }
  return found;
}

Block Recent::sift(const Word* rows, size_t count) {
  constexpr size_t kCacheWords = 1 << 15;
  if (cache_.empty()) {
    const size_t places = std::max<size_t>(2, std::bit_floor(kCacheWords / words_));
    shift_ = 64 - std::countr_zero(places);
    cache_.assign(places * words_, ~Word{0});  // No state has the reserved bits set.
  }
  if (kept_.size() < count * words_) kept_.resize(count * words_);
  return {kept_.data(), core::with_width(words_, [&]<size_t kWidth> { return sift<kWidth>(rows, count); })};
}

}  // namespace kr::search
