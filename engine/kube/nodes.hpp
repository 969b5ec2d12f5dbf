// The nodes of a cluster: those that are given, and those that the loader makes up.
#pragma once

#include "kube/cluster.hpp"
#include "kube/object.hpp"

namespace kr::kube {

Node read_node(const Reading& reading);

// Makes up the nodes if there are none, and whatever sizes they lack. Needs the cluster's pod slots.
void complete_nodes(Cluster& cluster, Notes& notes);

void check_node_count(size_t count);

}  // namespace kr::kube
