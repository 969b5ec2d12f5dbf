// Puts the old side's properties to the new design, wherever a change has touched them.
#pragma once

#include "driver/gate/comparison.hpp"
#include "driver/redesign/side.hpp"

namespace kr::redesign {

// Adds a change for each that the new design violates, or that the new property no longer implies.
void hold_to_old_properties(const Side& before, const Side& after, gate::Comparison& comparison, Budget& budget);

}  // namespace kr::redesign
