// Names and labels for a cluster whose manifests have no Nodes.
#pragma once

#include "kube/objects/nodes/nodes.hpp"

namespace kr::kube {

// Each workload shares the first nodes whose labels can be made to suit it. The nodes have no sizes yet.
std::vector<Node> make_up_nodes(const Cluster& given, const NodeChoice& choice, Notes& notes);

}  // namespace kr::kube
