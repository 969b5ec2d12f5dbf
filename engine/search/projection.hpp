// The distinct values that some slots took together in a search.
#pragma once

#include <vector>

#include "core/valuations.hpp"
#include "search/space.hpp"

namespace kr::search {

// Fills in the rows of each table. If `over_steps`, they come from every transition, and otherwise from every state.
// Their columns are in `pool`.
void project(Space& space, const core::Pool& pool, std::vector<core::Valuations>& tables, bool over_steps);

}  // namespace kr::search
