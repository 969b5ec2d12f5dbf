// What an event takes away, though pods that are made later need it.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

struct Loss {
  Object before;
  Field after{};  // Missing if it is deleted.
};

// Of a Secret or a ConfigMap.
bool has_lost_a_key(const Loss& loss);

// A template's pods all start or none do, so this falls on those of the workloads that need what is gone. `objects` are
// those that the events leave.
void doubt_loss(const Loss& loss, const std::vector<Object>& objects, const Cluster& cluster, Notes& notes);

}  // namespace kr::kube
