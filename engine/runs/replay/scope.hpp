// The part of a model in which a trace is judged.
//
// A trace from a reduced search lacks the steps that time or fairness would force on what was left out. So only what
// bears on its property or on its steps is held to its clocks, to loop and to be fair. Any search that could have found
// the trace kept at least that much.
#pragma once

#include "base/budget.hpp"
#include "search/problem.hpp"

namespace kr::replay {

// With a `blame`, only the cases of an invariant that blame that object count.
search::Problem scope_of(const core::Model& model, const core::Property& property, const std::vector<int>& actions,
                         std::optional<int> blame, Budget& budget);

}  // namespace kr::replay
