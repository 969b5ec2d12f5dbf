#include "language/evaluate/query.hpp"

#include <bit>

namespace kr::evaluate {
namespace {

constexpr Int kRowsInWord = 64;

std::uint64_t bit_of_row(Int row) { return std::uint64_t{1} << static_cast<unsigned>(row % kRowsInWord); }

}  // namespace

Query::Query(Machine& machine, Nodes variables, Node condition)
    : machine_(machine),
      variables_(std::move(variables)),
      first_(variables_.empty() ? machine.terms.constant(0) : variables_[0]),
      rest_{{variables_.begin() + (variables_.empty() ? 0 : 1), variables_.end()}, condition},
      reopen_([this](Int row) { open_[row / kRowsInWord] |= bit_of_row(row); }) {}

bool Query::holds(std::span<const Int> choice) {
  const Bound bound(variables_, choice);
  return machine_.value(rest_.condition) != 0;
}

void Query::prepare() {
  has_any_ = rest_.condition;
  Nodes largest_first(rest_.variables.rbegin(), rest_.variables.rend());
  std::ranges::stable_sort(largest_first, std::greater(), [](Node variable) { return variable->range.span(); });
  for (const Node variable : largest_first) has_any_ = machine_.terms.exists(variable, has_any_);
  const Int rows = size_of(first_->range);
  if (rows > Sparse<Int>::kMostDense) machine_.budget.reserve(rows * sizeof(Reader));
  open_.resize((rows + kRowsInWord - 1) / kRowsInWord);
  rows_.reserve(rows);
  for (Int row = 0; row < rows; ++row) {
    rows_.push_back({.on_lapse = &reopen_, .key = row});
    reopen_(row);
  }
}

bool Query::each_in_row(Int row, const Visit& visit) {
  const Scoped bound(first_->value, first_->range.lo + row);
  if (!rows_[row].valid && machine_.watch(has_any_, rows_[row]) == 0) {
    open_[row / kRowsInWord] &= ~bit_of_row(row);
    return true;
  }
  std::vector<Int> choice(variables_.size());
  const auto offer = [&] {
    std::ranges::transform(variables_, choice.begin(), &Term::value);
    return visit(choice);
  };
  return rest_.variables.empty() ? offer() : machine_.each(rest_, offer);
}

bool Query::each(const Visit& visit, const std::function<bool(Int)>& wanted) {
  if (is_impossible()) return true;
  if (has_any_ == nullptr) prepare();
  machine_.settle();
  for (Int word = 0; word < std::ssize(open_); ++word) {
    for (std::uint64_t bits = open_[word]; bits != 0; bits &= bits - 1) {
      const Int row = word * kRowsInWord + std::countr_zero(bits);
      if ((!wanted || wanted(first_->range.lo + row)) && !each_in_row(row, visit)) return false;
    }
  }
  return true;
}

}  // namespace kr::evaluate
