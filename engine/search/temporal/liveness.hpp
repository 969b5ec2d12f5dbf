// Looks for a behaviour that breaks a liveness property: a way into a loop, or to a state of rest.
#pragma once

#include <array>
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

  // The states with a wait that no run can end. If there is no lasso, it is a scope limit that is in the way.
  [[nodiscard]] NodeSet hopeless() const { return waits_.hopeless(states_); }
  // A run that gets to one of these states with the wait still on.
  [[nodiscard]] std::optional<core::Run> find_wait_in(const NodeSet& region, const search::Tracking& tracking) const;

 private:
  friend class LassoSearch;

  Liveness(const StateGraph& states, core::Claim claim, bool always_triggered, NodeSet awaited, const NodeSet& premise);

  [[nodiscard]] bool has_loops() const;
  [[nodiscard]] bool may_loop(NodeId state, std::uint32_t layer) const;
  void find_useful_states();

  const StateGraph& states_;
  core::Claim claim_;
  bool always_triggered_;
  bool fair_;
  WaitingStates waits_;
  Parts parts_;                    // With time left out, so every timed loop lies within one.
  std::array<NodeSet, 2> useful_;  // In each layer of a LassoSearch, the states from which a loop may be reached.
};

}  // namespace kr::temporal
