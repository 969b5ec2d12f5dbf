// The autoscaler's node groups, and room for them to grow.
#pragma once

#include "kube/cluster.hpp"
#include "kube/object.hpp"

namespace kr::kube {

// Puts every node in a group, and adds a spare slot to each group that the autoscaler can grow. No group is empty.
void form_groups(Cluster& cluster, Notes& notes);

}  // namespace kr::kube
