// The objects that say how all pods are placed and moved: the scheduler's configuration, Karpenter's NodeClasses,
// and the descheduler's policy with the workload that runs it.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

bool is_placement_policy(const Object& object);

// Once the cluster has all its workloads.
void add_placement_policies(const std::vector<Object>& objects, const Survey& survey, Cluster& cluster, Notes& notes);

}  // namespace kr::kube
