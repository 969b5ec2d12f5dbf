// Looks for a behaviour that breaks a liveness property: a way into a loop, or to a state of rest.
#pragma once

#include <optional>

#include "temporal/fairness.hpp"
#include "temporal/state_graph.hpp"

namespace kr::temporal {

class Liveness {
 public:
  // For a graph that is labelled with the question. A deadline is taken as a `leadsto` that fairness does not help.
  Liveness(const StateGraph& states, const Question& question);

  // Under the tracked clocks. Without any, the way in is a shortest one.
  [[nodiscard]] std::optional<core::Run> find_lasso(const search::Tracking& tracking) const;

  // A run into a wait that no run can end. If there is no lasso, it is a scope limit that is in the way.
  [[nodiscard]] std::optional<core::Run> find_hopeless_wait(const search::Tracking& tracking) const;

 private:
  friend class LassoSearch;

  const StateGraph& states_;
  const Question& question_;
  bool fair_;
  NodeSet unmet_;     // What is awaited is false.
  NodeSet arousing_;  // A loop through one of these breaks the property, whatever came before.
  NodeSet waiting_;   // Some run gets here with the wait still on.
  Parts parts_;       // With time left out, so every timed loop lies within one.
};

}  // namespace kr::temporal
