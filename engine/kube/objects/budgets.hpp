// PodDisruptionBudgets.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

bool is_budget(const Object& object);
void add_budget(const Reading& reading, Cluster& cluster);

// Needs every workload, those of events included.
void warn_of_idle_budgets(const Cluster& cluster, Notes& notes);

}  // namespace kr::kube
