// Questions about one run that do not depend on any property: its values, its times, and whether it can go on for ever.
#pragma once

#include "check/smt/solver.hpp"
#include "runs/replay/walker.hpp"
#include "search/problem.hpp"

namespace kr::replay {

// Why a run cannot go on for ever.
struct Flaw {
  std::string why;
  bool certain = true;  // False if Z3 could not tell.
};

// Each run must have its states.
class Inspector {
 public:
  // Only the slots and actions that `kept` has are held to their clocks, to loop and to be fair.
  Inspector(const core::Model& whole, const search::Problem& kept, Budget& budget)
      : model(whole), scope(kept), solver(whole, budget), atlas(whole, kept.timed), budget_(budget) {}

  core::Int value(core::Expr expr, const core::State& state) { return across(expr, state, state); }
  core::Int across(core::Expr expr, const core::State& before, const core::State& after);

  [[nodiscard]] bool same(const core::State& a, const core::State& b) const {
    return scope.layout.pack(a) == scope.layout.pack(b);
  }
  // Whether the action is enabled, and cannot be put off for ever. Unless `fair`, only a deadline obliges.
  bool is_owed(int action, const core::State& state, bool fair);
  bool has_deadline(const core::State& state);

  // Whether the first `steps` of the run can be timed so that they end with this stretch.
  bool can_time(const core::Run& run, size_t steps, const core::Run::Stretch& stretch);
  // For a run with a loop, or one that ends at rest.
  std::optional<Flaw> flaw_in_loop(const core::Run& run, bool fair);

  const core::Model& model;
  const search::Problem& scope;
  smt::Solver solver;
  Atlas atlas;

 private:
  [[nodiscard]] std::optional<Flaw> unclosed(const core::Run& run) const;
  std::optional<Flaw> neglected(const core::Run& run, bool fair);

  Budget& budget_;
  std::map<std::pair<core::State, core::State>, core::Evaluator> evaluators_;
};

// The first `steps` of a run that has its states, with no loop and no times.
core::Run prefix(const core::Run& run, size_t steps);

}  // namespace kr::replay
