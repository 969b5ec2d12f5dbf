// A second look at a counterexample to liveness, or at a worst case. It shares no code with the search: it reads the
// definitions off the run, with every value worked out by Z3.
#pragma once

#include "check/smt/solver.hpp"
#include "search/problem.hpp"

namespace kr::check {

struct Evidence {
  std::vector<size_t> counted;           // The steps that a rate counts in its window, or its loop.
  std::optional<size_t> waiting_from{};  // The state from which something is awaited to the end.
};

// For a run with its states and times. Throws InternalError unless it shows what it is said to. Of the whole `model`,
// only the slots and actions that `problem` kept are held to loop and to be fair.
Evidence certify_temporal(smt::Solver& solver, const core::Model& model, const search::Problem& problem,
                          const core::Property& property, const core::Property::Case& instance, const core::Run& run,
                          std::optional<core::Int> worst_case);

}  // namespace kr::check
