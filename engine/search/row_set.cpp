#include "search/row_set.hpp"

#include <new>

#include "search/state_table.hpp"

namespace kr::search {

size_t RowSet::place_of(const Word* row) const {
  const size_t last = numbers_.size() - 1;
  size_t at = hash_words(row, words_) >> std::countl_zero(last);
  while (numbers_[at] != 0 && !std::equal(row, row + words_, (*this)[numbers_[at] - 1])) at = (at + 1) & last;
  return at;
}

std::optional<size_t> RowSet::find(const Word* row) const {
  const std::uint32_t number = numbers_[place_of(row)];
  return number == 0 ? std::nullopt : std::optional<size_t>(number - 1);
}

size_t RowSet::insert(const Word* row) {
  const size_t place = place_of(row);
  if (numbers_[place] != 0) return numbers_[place] - 1;
  rows_.insert(rows_.end(), row, row + words_);
  const size_t count = size();
  if (count >= UINT32_MAX) throw std::bad_alloc();
  numbers_[place] = count;
  if (2 * count > numbers_.size()) {
    numbers_.assign(2 * numbers_.size(), 0);
    for (size_t index = 0; index < count; ++index) numbers_[place_of((*this)[index])] = index + 1;
  }
  return count - 1;
}

void RowSet::merge(const RowSet& other) {
  for (size_t index = 0; index < other.size(); ++index) insert(other[index]);
}

}  // namespace kr::search
