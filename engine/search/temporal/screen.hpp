// Clears one case of a liveness property without giving up symmetry, or says where a violation could end up.
//
// The case names a few members, and cannot tell the others apart. So it is asked of the quotient in which only those
// few keep their names; viewpoints.hpp has how fairness is judged there. That graph needs no order, and the first
// search has found its states, so threads build it side by side.
#pragma once

#include <memory>

#include "search/temporal/state_graph.hpp"

namespace kr::temporal {

class Screen {
 public:
  Screen(search::Space& searched, Enablings& enablings, search::Backends& backends, bool symmetry)
      : searched_(searched), enablings_(enablings), backends_(backends), symmetry_(symmetry) {}

  // Those of a case's members that have twins.
  [[nodiscard]] std::vector<int> pins_for(const core::Coordinates& members) const;

  struct Finding {
    search::RowSet suspects;  // The canonical states of the loops and rests that may break it.
    bool has_hopeless_wait = false;
  };
  enum class Reach : std::uint8_t {
    Waits,  // Only the states in which a `leadsto` waits, which serve no other question.
    All,
    AllAndHopes,  // It also looks for a wait that no run can end.
  };
  Finding examine(const Question& question, const std::vector<int>& pins, Reach reach);

  // Whether the first search met one of these states within so many steps.
  [[nodiscard]] bool is_within(const search::RowSet& states, size_t steps) const;

 private:
  struct Quotient {
    std::vector<int> pins;
    std::unique_ptr<StateGraph> graph{};
    NodeSet may_last{};  // A behaviour can stay among these for ever.
  };

  Quotient& whole_quotient(const std::vector<int>& pins);
  search::RowSet suspects_in(const StateGraph& graph, const NodeSet& region);

  search::Space& searched_;
  Enablings& enablings_;
  search::Backends& backends_;
  bool symmetry_;
  std::array<Quotient, 2> kept_;  // The one without pins, and the latest with some.
};

}  // namespace kr::temporal
