// Dumps of running clusters, on the nodes of a fleet.
#pragma once

#include "kube/bundles.hpp"

namespace kr::kube::testing::bundles {

constexpr const char* kReady = "conditions: [{type: Ready, status: 'True'}]";

// A ReplicaSet with a Ready pod on each of those nodes.
inline std::string running_on(const std::string& name, const std::string& cpu, const Numbers& nodes,
                              const std::string& pod_fields = {}) {
  const std::string fields = requesting("cpu: " + cpu) + pod_fields;
  std::string text = app("ReplicaSet", name, fmt::format("replicas: {},", nodes.size()), fields);
  for (const std::int64_t node : nodes) {
    text +=
        pod(fmt::format("{0}-{1}, labels: {{app: {0}, tier: all}}{2}", name, node, owned_by("ReplicaSet", name)),
            fmt::format("{} nodeName: n{},", fields, node), fmt::format("status: {{phase: Running, {}}}, ", kReady));
  }
  return text;
}

// Each node has three pods of different apps, and each app a budget. A node has 2 CPUs.
inline std::string busy_fleet(std::int64_t size, const std::string& cpu = "500m") {
  std::string text = fleet(size, 3);
  for (std::int64_t first = 0; first < size; ++first) {
    const std::string name = fmt::format("app{}", first);
    text += running_on(name, cpu, {1 + first, 1 + ((first + 1) % size), 1 + ((first + 2) % size)}) +
            guarded(name, "maxUnavailable: 1");
  }
  return text;
}

}  // namespace kr::kube::testing::bundles
