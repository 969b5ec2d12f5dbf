// By default the scheduler may pick any node that passes its filters, so a loop can rest on its picking badly for ever.
#pragma once

#include "driver/checker.hpp"

namespace kr::driver {

// Checks again, with the scheduler's real scores, each property that pods violate by being moved round and round, and
// ends its timelines with what came of that.
void try_loops_with_scores(check::Result& result, const kube::Subject& subject, Checker& checker,
                           Budget::Limits limits);

}  // namespace kr::driver
