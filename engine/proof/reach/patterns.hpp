// Conditions that may well be invariant, for Z3 to sift.
#pragma once

#include "proof/reach/samples.hpp"

namespace kr::reach {

// That each slot is within a range whose end is an unknown.
std::vector<Expr> open_ranges(System& system);

// How pairs of numbers stand to each other in all the samples: in order, or in step.
std::vector<Expr> patterns_in(System& system, const Samples& samples);

}  // namespace kr::reach
