// Why no run gets to a state of the library's, in the words of models/why_not.kr.
#pragma once

#include "check/result.hpp"
#include "driver/exact/programs.hpp"

namespace kr::driver {

// Adds to the note of each such property. If the budget runs out, they stay as they are.
void tell_of_hindrances(Programs& programs, const kube::Subject& subject, check::Result& result, Budget& budget);

}  // namespace kr::driver
