// Looks for a behaviour that breaks a liveness property: a way into a loop, or to a state of rest.
#pragma once

#include <optional>

#include "search/temporal/fairness.hpp"
#include "search/temporal/state_graph.hpp"

namespace kr::temporal {

// Where a wait begins, and where it can still be on.
struct WaitingStates {
  WaitingStates(const StateGraph& states, core::Claim claim, NodeSet awaited, const NodeSet& premise);

  // Those of `waiting` from which no run ends the wait.
  [[nodiscard]] NodeSet hopeless(const StateGraph& states) const;

  NodeSet unmet;     // What is awaited is false.
  NodeSet arousing;  // A loop through one of these breaks the property, whatever came before.
  NodeSet waiting;   // Some run gets here with the wait still on.
};

class Liveness {
 public:
  // For a graph that is labelled with the question. A deadline is taken as a `leadsto` that fairness does not help.
  Liveness(const StateGraph& states, const Question& question)
      : Liveness(states, question.claim, question.always_triggered, states.awaited, states.premise) {}

  // `eventually always false`, which every behaviour breaks that meets what the question assumes.
  static Liveness of_any_behaviour(const StateGraph& states) {
    return {states, core::Claim::EventuallyAlways, true, NodeSet(states.size()), NodeSet(states.size(), true)};
  }

  // Under the tracked clocks. Without any, the way in is a shortest one.
  [[nodiscard]] std::optional<core::Run> find_lasso(const search::Tracking& tracking) const;

  // A run into a wait that no run can end. If there is no lasso, it is a scope limit that is in the way.
  [[nodiscard]] std::optional<core::Run> find_hopeless_wait(const search::Tracking& tracking) const;

 private:
  friend class LassoSearch;

  Liveness(const StateGraph& states, core::Claim claim, bool always_triggered, NodeSet awaited, const NodeSet& premise);

  const StateGraph& states_;
  core::Claim claim_;
  bool always_triggered_;
  bool fair_;
  WaitingStates waits_;
  Parts parts_;  // With time left out, so every timed loop lies within one.
};

}  // namespace kr::temporal
