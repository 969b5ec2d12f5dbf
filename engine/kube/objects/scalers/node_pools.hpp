// Karpenter's NodePools, and the nodes that they can launch.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

constexpr const char* kPoolLabel = "karpenter.sh/nodepool";

inline bool is_node_pool(const Object& object) { return object.is("karpenter.sh", "NodePool"); }

// Adds it to `cluster`, or says why it is ignored.
void add_node_pool(const Reading& reading, Cluster& cluster);

// What keeps Karpenter from launching a node of the pool for the pod. Empty if nothing plainly does.
std::string obstacle_to_launch(const NodePool& pool, const PodTemplate& pod);

// Puts the Nodes that are there in their pools, and gives each pool spare nodes that suit the pods.
void fill_node_pools(size_t new_nodes, Cluster& cluster, Notes& notes);

}  // namespace kr::kube
