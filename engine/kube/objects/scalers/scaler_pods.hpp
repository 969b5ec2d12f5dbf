// The pods in which the cluster autoscaler or Karpenter itself runs.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/workloads/owners.hpp"

namespace kr::kube {

// Whether the input shows where its pods are, as a dump does.
bool has_live_pods(const Object& owner, const Owners& owners);

// Never without given Nodes: the controller is then taken to run on a node that is not modelled.
bool runs_the_scaler(const Workload& workload, const Cluster& cluster);

}  // namespace kr::kube
