// How an object of a kind that is not modelled bears on workloads. Most of it goes by the conventions that custom
// resources share, so it needs no list of the kinds that there are.
#pragma once

#include <optional>

#include "kube/objects/object.hpp"
#include "kube/objects/workloads/owners.hpp"

namespace kr::kube {

// Nothing if it neither targets, selects nor admits pods, nor makes any.
std::optional<Influence> influence_of(const Reading& reading);

// For an object that is modelled: a controlling owner that is not.
void note_outside_owner(const Reading& reading, const Owners& owners);

}  // namespace kr::kube
