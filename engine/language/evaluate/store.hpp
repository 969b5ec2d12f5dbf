// Where values are kept, and who has read them. A variable has one column for each scalar in its type, so that
// `pod[p].phase` is a cell of the column `pod[].phase`. A cell that holds its first value costs nothing in a large one.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <unordered_map>

#include "language/compile/types.hpp"

namespace kr::evaluate {

using core::Int;
using core::Range;
using core::Type;
using Kind = Type::Kind;

// All that a scalar of this type can be.
Range range_of(const Type* scalar);
inline Int first_of(const Type* scalar) { return scalar->finite_scalar ? scalar->range.lo : 0; }
inline Int size_of(Range range) { return static_cast<Int>(range.span()) + 1; }

template <class T>
class Sparse {
 public:
  static constexpr Int kMostDense = 1 << 15;

  explicit Sparse(Int size = 0, bool dense = false) : size_(size), is_dense_(dense || size <= kMostDense) {}

  [[nodiscard]] T get(Int at) const {
    if (is_dense_) return dense_.empty() ? T{} : dense_[at];
    const auto found = scattered_.find(at >> kPageBits);
    return found == scattered_.end() ? T{} : found->second[at & (kPage - 1)];
  }
  T& operator[](Int at) {
    if (!is_dense_) return scattered_[at >> kPageBits][at & (kPage - 1)];
    if (dense_.empty()) dense_.resize(size_);
    return dense_[at];
  }
  // In no order, and perhaps with some that were never set.
  void each(const std::function<void(Int, const T&)>& visit) const {
    for (Int at = 0; at < std::ssize(dense_); ++at) visit(at, dense_[at]);
    for (const auto& [number, page] : scattered_) {
      for (Int at = number * kPage; at < std::min(size_, (number + 1) * kPage); ++at) visit(at, page[at % kPage]);
    }
  }

 private:
  // A loop over the last index goes through neighbours, which then share an allocation and a cache line.
  static constexpr Int kPageBits = 4;
  static constexpr Int kPage = 1 << kPageBits;

  Int size_;
  bool is_dense_;
  std::vector<T> dense_;
  std::unordered_map<Int, std::array<T, kPage>> scattered_;
};

struct Reader;

// The remembered results that were worked out from something, and lapse when it changes.
class Readers {
 public:
  void add(Reader& reader);
  void lapse();

 private:
  struct Edge {
    Reader* reader;
    std::uint32_t generation;
  };
  std::vector<Edge> edges_;
  const Reader* latest_ = nullptr;  // That of the last edge, which is seldom in the cache.
};

struct Reader {
  std::uint32_t generation = 0;  // What it read in an earlier one no longer counts.
  bool valid = false;
  Readers readers;
  const std::function<void(Int)>* on_lapse = nullptr;
  Int key = 0;  // What `on_lapse` is given.
};

// The values of one variable for which something is so, in order.
struct Bucket {
  std::vector<Int> members;
  Readers readers;

  void set(Int member, bool present);
};

constexpr int kNoScratch = std::numeric_limits<int>::max();

struct Column {
  enum class Role {
    Table,    // An input.
    State,    // Part of the state.
    Uses,     // For each member of a symmetric type, how many cells of the state are in use for it.
    Earlier,  // Another column, as it was before the last step.
    Scratch,  // A local variable.
  };
  struct Axis {
    const Type* type;
    Int lo;
    Int count;
    Int stride = 1;
    // Once asked for. By the first cell of each line along this axis: where on it a cell is not at its first value.
    std::optional<std::unordered_map<Int, Bucket>> lines{};

    [[nodiscard]] Int index_at(Int cell) const { return lo + cell / stride % count; }
  };

  Role role{};
  const Type* type = nullptr;
  Int first = 0;
  Range range{};
  std::vector<Axis> axes{};
  std::vector<std::string> path{};  // What its name has before, between and after the indices.
  bool bookkeeping = false;
  int variable = 0;  // The same for the columns of one variable, and greater for a later one.
  int id = 0;
  Int size = 1;
  Sparse<Int> cells{};  // Each less `first`.
  Sparse<Readers> readers{};
  Column* earlier = nullptr;
  std::function<void(Column&)> fill{};  // Of a table that has not been read yet.

  [[nodiscard]] bool changes() const { return role != Role::Table && role != Role::Scratch; }
  [[nodiscard]] Int at(Int cell) const { return first + cells.get(cell); }
  Bucket& line(size_t axis, Int start);
};

struct Write {
  Column* column;
  Int cell;
  Int before;
  Int after;

  bool operator==(const Write&) const = default;
};

// The columns, and a journal of the steps that have changed the state.
class Store {
 public:
  // Works out the strides and the size.
  Column& add(Column column);
  [[nodiscard]] const std::deque<Column>& columns() const { return columns_; }
  Column& column(size_t id) { return columns_[id]; }
  int new_variable() { return variables_++; }
  Column& earlier(Column& column);
  Column& uses(const Type* symmetric);

  void write(Column& column, Int cell, Int value);
  [[nodiscard]] std::uint64_t scratch_writes() const { return scratch_writes_; }

  void begin_step();
  // Counts what the step has written so far. Until then `unused` does not see it.
  void count_uses();
  void undo_step();
  // Makes the present state the one that runs start from.
  void forget_steps();

  [[nodiscard]] size_t steps() const { return marks_.size(); }
  // What steps `from` up to `to` came to: each cell that differs, once, in the order of the variables.
  [[nodiscard]] std::vector<Write> changes(size_t from, size_t to) const;
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

 private:
  void set(Column& column, Int cell, Int value);
  void count_uses(const Write& write);
  void rewind_earlier();
  [[nodiscard]] size_t last_mark() const { return marks_.empty() ? 0 : marks_.back(); }

  std::deque<Column> columns_;
  std::map<int, Column*> uses_;
  std::vector<Write> journal_;
  std::vector<size_t> marks_;
  size_t counted_ = 0;  // How much of the journal.
  int variables_ = 0;
  std::uint64_t hash_ = 0;
  std::uint64_t scratch_writes_ = 0;
};

}  // namespace kr::evaluate
