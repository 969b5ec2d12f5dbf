// What the scheduler's scores go by, once it is known whether it scores.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Gives pods the scheduler's default spread if it scores. If not, drops every preference, so that none costs anything.
void settle_preferences(const Settings& settings, Cluster& cluster);

// Of a KubeSchedulerConfiguration, alone or in a ConfigMap. Nothing for any other object, or if it changes more of the
// default profile than the weights of its scores and whether they pack.
std::optional<Scoring> scoring_in(const Object& object);

}  // namespace kr::kube
