// Whether a NodePool's limits and kinds of machine leave room for its pods. There is no catalogue of machines, so
// where that is close, a pass is in doubt.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// The least CPU and memory that the pool's requirements allow a machine.
Resources least_size(const NodePool& pool);

// Drops the pool's limits that `users`, the pods that may use it, stay within on machines of ordinary sizes.
void keep_tight_limits(size_t index, const Cluster& users, size_t slots, Cluster& cluster, Notes& notes);

// For the workloads among `users` that some of the machines named by type or family might be too small for. Their
// selectors include the pool's requirements.
void doubt_large_pods(const NodePool& pool, const Cluster& users, Notes& notes);

// For the DaemonSets among `users` that an event brings or enlarges, where the pool allows machines of several sizes.
void doubt_late_daemons(const NodePool& pool, const Cluster& users, Notes& notes);

}  // namespace kr::kube
