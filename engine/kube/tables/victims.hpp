// Which pods another could preempt.
#pragma once

#include "kube/objects/cluster.hpp"

namespace kr::kube {

bool outranks(const Workload& preemptor, const Workload& victim);

// Sets `preemptible` where a pod of higher priority could need the room, the port or the domain.
void mark_victims(Cluster& cluster);

}  // namespace kr::kube
