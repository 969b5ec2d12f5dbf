// What an EC2NodeClass says of the machines of the NodePools that refer to it.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

inline bool is_node_class(const Object& object) { return object.is("karpenter.k8s.aws", "EC2NodeClass"); }

// Gives each of the cluster's pools the system, zones, capacity types and disk of its class, if that is in `objects`.
void add_node_classes(const std::vector<Object>& objects, Cluster& cluster, Notes& notes);

}  // namespace kr::kube
