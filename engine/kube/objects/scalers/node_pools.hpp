// Karpenter's NodePools, and the nodes that they can launch.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

constexpr const char* kPoolLabel = "karpenter.sh/nodepool";
constexpr const char* kCapacityTypeLabel = "karpenter.sh/capacity-type";

inline bool is_node_pool(const Object& object) { return object.is("karpenter.sh", "NodePool"); }

// Adds it to `cluster`, or says why it is ignored.
void add_node_pool(const Reading& reading, Cluster& cluster);

// What keeps Karpenter from launching a node of the pool for the pod. Empty if nothing plainly does.
std::string obstacle_to_launch(const NodePool& pool, const PodTemplate& pod);
// Likewise, what keeps the pod off a node that was launched for another.
std::string obstacle_to_use(const NodePool& pool, const PodTemplate& pod);

// For a workload that selects by a label in Kubernetes' own domains that is not well known.
void doubt_reserved_labels(const Workload& workload, Notes& notes);

// Puts the Nodes that are there in their pools, and gives each pool spare nodes that suit the pods.
void fill_node_pools(size_t new_nodes, Cluster& cluster, Notes& notes);

}  // namespace kr::kube
