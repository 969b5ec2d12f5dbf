// The autoscaler's node groups, and room for them to grow.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Puts every node in a group, and adds spare slots to each group that the autoscaler can grow. No group is empty.
void form_groups(Cluster& cluster, std::int64_t spares_per_group, Notes& notes);

}  // namespace kr::kube
