// The pod slots that the workloads need.
#pragma once

#include "kube/cluster.hpp"
#include "kube/object.hpp"

namespace kr::kube {

// Their names are distinct.
std::vector<PodSlot> pod_slots(const Cluster& cluster, Notes& notes);

}  // namespace kr::kube
