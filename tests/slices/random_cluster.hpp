// Small clusters, one for each seed, on which two ways of checking can be compared. Between them they use every filter,
// kind of workload, event, fault and property that needs no autoscaler, Karpenter or descheduler. Each has only a few
// of those, so that the exact search of most is quick.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clusters {

struct RandomCluster {
  std::string manifests;
  std::string update;  // What the event `apply` applies. Empty without one.
  std::vector<std::string> events;
  std::vector<std::string> faults;
  std::vector<std::string> properties;  // Empty for the defaults.
  std::map<std::string, std::string> settings;
  std::optional<int> made_up_nodes;  // For --nodes.
  std::string start;

  // All that `check` needs but the manifests, given the file that `update` has been written to.
  [[nodiscard]] std::vector<std::string> options(const std::string& update_file) const;
};

RandomCluster random_cluster(std::uint32_t seed);

}  // namespace clusters
