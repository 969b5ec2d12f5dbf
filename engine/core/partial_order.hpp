// Partial-order reduction, as a rewriting of the model, so that every back end and symmetry work as they do without.
//
// Take a slot at one value, and the actions that can change it from there. If each of them does change it, and nothing
// else that can happen meanwhile disturbs them or is disturbed by them, they are a persistent set (Godefroid): any run
// can be reordered to begin with one of them. If they also leave every goal as it was, then wherever one can be taken
// nothing else needs to be. Sets that could keep each other going for ever are not used, so no action is ignored.
//
// The same goals are met and the same actions fire, but not always as early. It knows nothing of time.
#pragma once

#include "base/budget.hpp"
#include "core/goal.hpp"
#include "core/model.hpp"

namespace kr::core {

// Narrows the `fires` of actions. False, with no action changed, if there is no such set.
bool reduce_orders(Model& model, const std::vector<Goal>& goals, Budget& budget);

}  // namespace kr::core
