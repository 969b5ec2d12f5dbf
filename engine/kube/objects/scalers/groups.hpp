// The autoscaler's node groups, and room for them to grow.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Puts every node in a group, and adds spare slots to each group that the autoscaler can grow. No group is empty.
void form_groups(Cluster& cluster, std::int64_t spares_per_group, Notes& notes);

// Puts those together that no pod can tell apart, in new groups.
void group_by_shape(Cluster& cluster, const std::vector<Node*>& nodes);

// Twice the spare slots for each group, but at most four more. False if there are none.
bool add_spare_nodes(Cluster& cluster);

}  // namespace kr::kube
