// An app with fewer replicas, and with its rollouts, budgets and present pods in proportion.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kube/objects/cluster.hpp"

namespace kr::kube {

// Counts of replicas above `size` come down to it, or as near as keeps them apart. Returns the settings that changed
// with them, such as "maxSurge 1". Changes nothing and returns nothing if some outcome could not be kept.
std::optional<std::vector<std::string>> shrink_app(Cluster& cluster, size_t app, std::int64_t size);

}  // namespace kr::kube
