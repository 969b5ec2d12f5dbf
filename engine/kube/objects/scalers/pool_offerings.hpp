// Where, and on what terms, the cloud offers a NodePool its machines: region, zone, system and capacity type. A pool's
// requirements only narrow these, so a value that they allow need not exist.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Adds to the pool's requirements what its class and the given Nodes show, for the labels that some pod goes by.
void narrow_to_offerings(size_t index, Cluster& cluster);

// For the workloads among `users` that need a value of which the input has no sign. Their selectors include the pool's
// requirements.
void doubt_offerings(const NodePool& pool, const Cluster& users, const Cluster& cluster, Notes& notes);

// For the workloads that are spread over a domain which only a pool that they cannot use offers. Karpenter counts it as
// empty, though its releases differ on when. The pools must have their slots.
void doubt_foreign_domains(const Cluster& cluster, Notes& notes);

}  // namespace kr::kube
