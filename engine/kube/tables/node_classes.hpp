// Of the nodes that a cluster's workloads cannot tell apart, only so many can matter.
#pragma once

#include "kube/objects/cluster.hpp"

namespace kr::kube {

// Erases the differences that cannot matter, so that the search sees twins, and then drops the nodes that cannot.
// Sound only for the built-in library, without an autoscaler.
void reduce_nodes(Cluster& cluster);

}  // namespace kr::kube
