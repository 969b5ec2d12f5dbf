#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "search/pages.hpp"

namespace kr::search {

// Rows of words, numbered in the order of their first insertion. It grows by itself, and is for one writer.
class RowSet {
 public:
  explicit RowSet(size_t words) : words_(words) {}

  [[nodiscard]] size_t words() const { return words_; }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] const Word* operator[](size_t index) const { return rows_.data() + index * words_; }
  [[nodiscard]] std::optional<size_t> find(const Word* row) const;
  // The same for many rows, and much quicker, with kAbsent for none.
  static constexpr std::uint32_t kAbsent = UINT32_MAX;
  void find_all(const Word* rows, size_t count, std::vector<std::uint32_t>& found) const;
  size_t insert(const Word* row);
  // Likewise quicker. If there is `numbers`, it is given theirs.
  void insert_all(const Word* rows, size_t count, std::vector<std::uint32_t>* numbers = nullptr);
  void reserve(size_t rows);
  void merge(const RowSet& other);

 private:
  [[nodiscard]] size_t home_of(const Word* row) const;
  [[nodiscard]] size_t place_of(const Word* row, size_t home) const;

  size_t words_;
  size_t size_ = 0;
  std::vector<Word> rows_;
  std::vector<std::uint32_t> numbers_ = std::vector<std::uint32_t>(2);  // From 1, with 0 for an empty place.
};

}  // namespace kr::search
