// Where each claim can have its volume, among the nodes that there are.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Adds the zones or nodes in which classes make volumes, and the limits on attachments. It then leaves out each claim
// that can hold no pod back.
void place_volumes(Cluster& cluster, Notes& notes);

bool is_within(const Site& site, const Node& node);

}  // namespace kr::kube
