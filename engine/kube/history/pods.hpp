// A real pod's events as observations.
#pragma once

#include "kube/history/cast.hpp"

namespace kr::kube::history {

struct PodSummary {
  size_t changes = 0;  // Creations of bare Pods aside.
  std::int64_t most_restarts = 0;
  std::set<size_t> bound_by_others{};  // Workloads.
};

PodSummary observe_pods(const History& history, const Cast& cast, const Cluster& cluster, Script& script);

}  // namespace kr::kube::history
