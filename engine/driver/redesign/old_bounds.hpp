// A race goes away if its steps are taken to be quick enough. That is an assumption, and no fix.
#pragma once

#include "driver/gate/comparison.hpp"
#include "driver/redesign/side.hpp"

namespace kr::redesign {

// Lists each `after` and `within` that has changed. Where a `within` is tighter and its `after` no shorter, it checks
// the new design with the old one, and adds a change for each property that then fails.
void hold_to_old_bounds(const Side& before, const Side& after, gate::Comparison& comparison, Budget& budget);

}  // namespace kr::redesign
