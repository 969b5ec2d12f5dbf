// Fewer replicas, where no filter, spread or budget could come out differently. docs/scale.md has the rules.
#pragma once

#include <string>
#include <vector>

#include "kube/objects/cluster.hpp"

namespace kr::kube {

struct Cap {
  Origin app;
  std::string text;  // "Deployment web from 10 to 3 (maxSurge 1)".
};

// If the cluster has no nodes yet, they will be made up to suit what is left. `properties` are those asked for by name.
std::vector<Cap> cap_replicas(Cluster& cluster, std::int64_t max_replicas, const Settings& settings,
                              const std::vector<std::string>& properties);

// One line for the report's scope limits.
std::string describe_caps(const std::vector<Cap>& caps, std::int64_t max_replicas);

}  // namespace kr::kube
