// The library allows any drain that the autoscaler might make. That is safe for every property but a `reachable`.
#pragma once

#include "check/result.hpp"
#include "driver/exact/programs.hpp"

namespace kr::driver {

// A witness with a scale-down stands only if models/packing.kr places the pods too. Failing that, another is looked
// for, and the property is inconclusive without one.
void bear_out_witnesses(Programs& programs, const kube::Subject& subject, check::Result& result, Budget& budget);

}  // namespace kr::driver
