// What the scheduler's scores go by, once it is known whether it scores.
#pragma once

#include "kube/objects/cluster.hpp"

namespace kr::kube {

// Gives pods the scheduler's default spread if it scores. If not, drops every preference, so that none costs anything.
void settle_preferences(const Settings& settings, Cluster& cluster);

}  // namespace kr::kube
