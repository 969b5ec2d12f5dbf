// Which workloads can affect each other, and the cluster that has only some of them.
#pragma once

#include <vector>

#include "kube/objects/cluster.hpp"

namespace kr::kube {

// Indices into a cluster's workloads, in order.
using Members = std::vector<size_t>;

// No run of the built-in library lets one of these sets change a verdict on another.
std::vector<Members> independent_sets(const Cluster& cluster, const Settings& settings);

// Whether the sets depend on this parameter.
bool can_tie_workloads(const std::string& parameter);

// These workloads with their apps, CronJobs and budgets, the events that touch those or a node, and every node and
// fault. What concerns no workload at all goes with the cluster's first.
Cluster restricted_to(const Cluster& cluster, const Members& members);

}  // namespace kr::kube
