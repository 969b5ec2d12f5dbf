// The processors that a NodePool's kinds of machine have, as far as their names tell.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// A requirement on kubernetes.io/arch for each one that names EC2's types or families, or the processors' makers.
Term implied_architectures(const Term& requirements);

// For the workloads among `users` that choose an architecture which the pool's machines might lack.
void doubt_architectures(const NodePool& pool, const Cluster& users, Notes& notes);

}  // namespace kr::kube
