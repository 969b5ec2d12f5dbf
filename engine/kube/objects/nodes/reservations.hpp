// What the system keeps of the largest machine that a NodePool allows. That depends on the cloud and the NodeClass, so
// a new node gets the most that it could have, and a pod that needs nearly all of it is in doubt.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Each has only the resources that the pool's requirements bound, directly or by way of the other, and the disk.
struct PoolRoom {
  Resources most;
  Resources sure;
  bool is_from_given_nodes = false;
};

PoolRoom room_in_pool(size_t pool, const Cluster& cluster);

// For the workloads among `users` that fit `size`, and might not fit a real machine.
void doubt_tight_fits(const NodePool& pool, const Resources& size, Resources sure, const Cluster& users, Notes& notes);

}  // namespace kr::kube
