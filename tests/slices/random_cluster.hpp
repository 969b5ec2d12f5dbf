// Small clusters, one for each seed, on which two ways of checking can be compared. Between them they use every filter,
// kind of workload, controller, event, fault and property. Each has only a few of those, so that the exact search of
// most is quick.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clusters {

struct RandomCluster {
  std::string manifests{};
  std::string update{};  // What the event `apply` applies. Empty without one.
  std::vector<std::string> events{};
  std::vector<std::string> faults{};
  std::vector<std::string> properties{};  // Empty for the defaults.
  std::map<std::string, std::string> settings{};
  std::optional<int> made_up_nodes{};  // For --nodes.
  std::string start = "settled";

  // All that `check` needs but the manifests, given the file that `update` has been written to.
  [[nodiscard]] std::vector<std::string> options(const std::string& update_file) const;
};

RandomCluster random_cluster(std::uint32_t seed);
// With a cluster autoscaler, Karpenter or a descheduler, which the others never have.
RandomCluster random_cluster_with_a_remover(std::uint32_t seed);

// One of those two kinds, with volumes, Services, quotas, webhooks, probes or hooks, which they otherwise never have.
RandomCluster random_cluster_with_reliances(std::uint32_t seed);

}  // namespace clusters
