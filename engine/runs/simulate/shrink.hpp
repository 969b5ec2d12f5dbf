// Takes steps out of a run for as long as it still shows the same thing. The result is short, but a shorter run may
// go another way altogether.
#pragma once

#include "runs/simulate/outing.hpp"

namespace kr::simulate {

// The steps of a specimen that could be taken, as far as they are needed. Nothing if they do not show it.
using Trial = std::function<std::optional<Specimen>(const Specimen&)>;

// It settles for what it has after an amount of work that is the same on every machine.
Specimen shrink(const evaluate::Stepper& stepper, Specimen found, const Trial& trial);

}  // namespace kr::simulate
