// Names and labels for a cluster whose manifests have no Nodes.
#pragma once

#include "kube/cluster.hpp"
#include "kube/object.hpp"

namespace kr::kube {

// Each workload shares the first node whose labels can be made to suit it. With an autoscaler there is one more, like
// the first, so that a node can go. The nodes have no sizes yet.
std::vector<Node> make_up_nodes(const Cluster& cluster, Notes& notes);

}  // namespace kr::kube
