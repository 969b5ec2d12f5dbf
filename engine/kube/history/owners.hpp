// The events of real Jobs and ReplicaSets as observations.
#pragma once

#include "kube/history/cast.hpp"

namespace kr::kube::history {

// Without a history of their kind, what becomes of them is hidden.
void observe_jobs(const History& history, const Cast& cast, const Cluster& cluster, Script& script);
void observe_replica_sets(const History& history, const Cast& cast, Cluster& cluster, Script& script);

}  // namespace kr::kube::history
