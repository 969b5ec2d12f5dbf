#include "search/row_set.hpp"

#include <new>

#include "search/state_table.hpp"

namespace kr::search {

constexpr size_t kAhead = 16;  // A place in the table is fetched so many rows before it is needed.

inline size_t RowSet::home_of(const Word* row) const {
  return hash_words(row, words_) >> std::countl_zero(numbers_.size() - 1);
}

inline size_t RowSet::place_of(const Word* row, size_t home) const {
  const auto is_row = [&](const Word* other) {
    for (size_t w = 0; w < words_; ++w) {
      if (other[w] != row[w]) return false;
    }
    return true;
  };
  size_t at = home;
  while (numbers_[at] != 0 && !is_row((*this)[numbers_[at] - 1])) at = (at + 1) & (numbers_.size() - 1);
  return at;
}

std::optional<size_t> RowSet::find(const Word* row) const {
  const std::uint32_t number = numbers_[place_of(row, home_of(row))];
  return number == 0 ? std::nullopt : std::optional<size_t>(number - 1);
}

// A lookup waits for memory twice, so each of the two is fetched for all the rows first.
void RowSet::find_all(const Word* rows, size_t count, std::vector<std::uint32_t>& found) const {
  constexpr size_t kAtOnce = 128;
  found.resize(count);
  std::array<size_t, kAtOnce> homes{};
  for (size_t first = 0; first < count; first += kAtOnce, rows += kAtOnce * words_) {
    const size_t some = std::min(kAtOnce, count - first);
    for (size_t i = 0; i < some; ++i) __builtin_prefetch(&numbers_[homes[i] = home_of(rows + i * words_)]);
    for (size_t i = 0; i < some; ++i) __builtin_prefetch((*this)[std::max(numbers_[homes[i]], 1U) - 1]);
    for (size_t i = 0; i < some; ++i) found[first + i] = numbers_[place_of(rows + i * words_, homes[i])] - 1;
    if (some < kAtOnce) break;
  }
}

size_t RowSet::insert(const Word* row) {
  const size_t place = place_of(row, home_of(row));
  if (numbers_[place] != 0) return numbers_[place] - 1;
  if (size_ + 1 >= UINT32_MAX) throw std::bad_alloc();
  for (size_t w = 0; w < words_; ++w) rows_.push_back(row[w]);
  numbers_[place] = ++size_;
  if (2 * size_ > numbers_.size()) reserve(size_);
  return size_ - 1;
}

void RowSet::insert_all(const Word* rows, size_t count, std::vector<std::uint32_t>* numbers) {
  for (size_t i = 0; i < count; ++i) {
    if (i + kAhead < count) __builtin_prefetch(&numbers_[home_of(rows + (i + kAhead) * words_)]);
    const size_t number = insert(rows + i * words_);
    if (numbers != nullptr) numbers->push_back(number);
  }
}

void RowSet::reserve(size_t rows) {
  if (2 * rows <= numbers_.size()) return;
  numbers_.assign(std::bit_ceil(2 * rows), 0);
  for (size_t index = 0; index < size_; ++index) {
    if (index + kAhead < size_) __builtin_prefetch(&numbers_[home_of((*this)[index + kAhead])]);
    size_t at = home_of((*this)[index]);
    while (numbers_[at] != 0) at = (at + 1) & (numbers_.size() - 1);
    numbers_[at] = index + 1;
  }
}

void RowSet::merge(const RowSet& other) {
  for (size_t index = 0; index < other.size(); ++index) insert(other[index]);
}

}  // namespace kr::search
