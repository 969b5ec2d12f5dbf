// From a run that decides an invariant or a `reachable` to the verdict and its timeline, whoever found the run.
#pragma once

#include "check/result.hpp"
#include "check/smt/solver.hpp"

namespace kr::check {

// The run with its states, and its times under the clocks of `clocked`; nothing if time rules it out. Throws
// InternalError if the model does not have its steps.
std::optional<core::Run> realize(smt::Solver& solver, const core::Model& model, core::Run run,
                                 const std::vector<int>& clocked);

struct Discovery {
  core::Run run;  // With its states and times.
  std::vector<int> clocked;
  int blame = 0;
  bool shortest = true;
  std::vector<trace::Change> settings{};  // The parameters that it needs other values of.
};

// Has Z3 certify the run, and adds it to `result`.
void record_decision(smt::Solver& solver, const core::Model& model, const core::Property& property,
                     const Discovery& found, PropertyResult& result);

// For a property whose trigger never occurs.
void mark_vacuous(const core::Property& property, PropertyResult& result);

}  // namespace kr::check
