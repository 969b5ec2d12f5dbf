// Settles a `leadsto` without building any graph, where one fair step is enough to end each wait.
//
// This is Lamport's rule WF1, checked on the states that a search reached. In every state in which the wait is on, some
// fair action must be helpful: it can be taken, and would end the wait. And any other step must end the wait too, or
// leave it on and leave each helpful action helpful. The rule names no member, so one state of each class is enough.
#pragma once

#include "search/space.hpp"

namespace kr::temporal {

// False means only that the rule does not show it. `model` is that of the search, whose pool it adds to.
bool ends_by_one_step(search::Space& searched, core::Model& model, const core::Property& property);

}  // namespace kr::temporal
