#pragma once

#include <vector>

#include "base/budget.hpp"
#include "core/goal.hpp"
#include "core/model.hpp"

namespace kr::core {

// Fits each slot's range to the values that it can take. The states and steps stay exactly what they were.
void narrow(Model& model, std::vector<Goal>& goals, Budget& budget);

// Narrows the model, and shrinks it, in place, to what can affect the goals or stop time. Slots and actions keep their
// numbers: a slot that is left out has a range of one value, and such an action has a false guard. A run of the result
// is a run of the whole model, less the steps that time would force on the parts left out. Returns, for each action,
// whether it was left out for its lack of effect and not because it can never happen.
std::vector<bool> reduce(Model& model, std::vector<Goal>& goals, Budget& budget);

}  // namespace kr::core
