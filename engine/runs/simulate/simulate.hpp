// Random runs, for a model that is too large to search.
#pragma once

#include "base/budget.hpp"
#include "check/result.hpp"
#include "runs/replay/arena.hpp"

namespace kr::simulate {

struct Sampling {
  std::uint64_t seed = 1;
  std::uint64_t runs = 0;
  std::uint64_t steps = 0;  // The most in one run.
};

// A property is decided only by a run that violates it, or by the witness of a `reachable`. The rest are inconclusive.
// The stats count every state that a run went through, new or not. Throws as check::check does.
check::Result simulate(replay::Arena& arena, const check::Options& options, const Sampling& sampling, Budget& budget);

}  // namespace kr::simulate
