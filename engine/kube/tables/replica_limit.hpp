// An app with fewer replicas, as a scope limit. Its surge and its budgets' slack stay those of the real counts.
#pragma once

#include <optional>
#include <string>

#include "kube/objects/cluster.hpp"

namespace kr::kube {

// "Deployment web from 10 to 3", unless the app has no more than that anyway. Its counts keep their order, so a few can
// stay above `most`: 10 and 20 become 3 and 4.
std::optional<std::string> limit_replicas(Cluster& cluster, size_t app, std::int64_t most);

}  // namespace kr::kube
