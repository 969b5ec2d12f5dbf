// The DeschedulerPolicy, alone or inside a ConfigMap.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

std::optional<Object> descheduler_policy(const Object& object);

// Gives the cluster its descheduler, or says why the policy is ignored.
void add_descheduler(const Reading& reading, Cluster& cluster);

bool may_evict(const EvictionFilter& filter, const Workload& workload);

}  // namespace kr::kube
