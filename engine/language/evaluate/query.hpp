// The choices of values for which a condition is true, in whatever state the machine is in. It remembers the values of
// the first variable that lead to none, so asking again costs little more than what is found.
#pragma once

#include "language/evaluate/machine.hpp"

namespace kr::evaluate {

// The machine keeps pointers into it, so it must last as long as that is used.
class Query {
 public:
  using Visit = std::function<bool(std::span<const Int>)>;  // Returns whether to go on. It must take no step.

  Query(Machine& machine, Nodes variables, Node condition);
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;

  [[nodiscard]] bool is_impossible() const { return rest_.condition->is(0); }
  bool holds(std::span<const Int> choice);
  // In order. `wanted` can spare the work for values of the first variable. False if a visit stopped it.
  bool each(const Visit& visit, const std::function<bool(Int)>& wanted = {});

 private:
  void prepare();
  bool each_in_row(Int row, const Visit& visit);

  Machine& machine_;
  Nodes variables_;
  Node first_;
  Search rest_;
  Node has_any_ = nullptr;
  std::vector<Reader> rows_;
  std::vector<std::uint64_t> open_;  // A bit for each row that is not known to be empty.
  std::function<void(Int)> reopen_;
};

}  // namespace kr::evaluate
