// PodDisruptionBudgets.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

bool is_budget(const Object& object);
void add_budget(const Reading& reading, Cluster& cluster);

// Those that match no pod. These two need every workload, those of events included.
std::vector<Origin> idle_budgets(const Cluster& cluster);
void warn_of_idle_budgets(const Cluster& cluster, Notes& notes);

}  // namespace kr::kube
