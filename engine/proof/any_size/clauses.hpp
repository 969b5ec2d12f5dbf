// The candidates: every short clause that all the rows so far satisfy. There are far too many to list, so they are
// searched for when one is needed.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "base/budget.hpp"

namespace kr::any_size {

using Row = std::vector<bool>;        // Each atom's truth, in one state and for one choice of members.
using Literal = size_t;               // Twice an atom's number, plus 1 if it is negated.
using Clause = std::vector<Literal>;  // Ascending.

bool satisfies(const Row& row, const Clause& clause);

class Clauses {
 public:
  explicit Clauses(size_t atoms) : true_in_(2 * atoms) {}

  void require(const Row& row);
  // Each clause is offered at most once.
  std::optional<Clause> shortest_against(const std::set<Row>& rows, size_t longest, Budget& budget);

 private:
  using Bits = std::vector<std::uint64_t>;

  bool complete(Clause& clause, std::vector<Literal> options, const Bits& unmet, size_t room);

  std::set<Row> rows_;
  std::vector<Bits> true_in_;  // For each literal, a bit for each row.
  Bits all_;
  std::set<Clause> offered_;
};

}  // namespace kr::any_size
