#include "kube/objects/nodes/pressure.hpp"

#include <algorithm>

#include "kube/objects/relations.hpp"

namespace kr::kube {

void read_pressures(const Field& conditions, Node& node) {
  for (const PressureKind& kind : kPressureKinds) {
    const auto is_raised = [&](const Field& condition) {
      return condition["type"].text() == kind.condition && condition["status"].text() == "True";
    };
    if (std::ranges::none_of(conditions.items(), is_raised)) continue;
    node.pressures.insert(kind.condition);
    if (std::ranges::count(node.taints, kind.taint()) == 0) node.taints.push_back(kind.taint());
  }
}

bool can_have_pressure(const Cluster& cluster) {
  return allowed_fault(cluster, "node-pressure") != nullptr ||
         std::ranges::any_of(cluster.nodes, [](const Node& node) { return !node.pressures.empty(); });
}

bool runs_into_pressure(const PodTemplate& pod, const Node& node) {
  const auto lets_it_by = [&](const PressureKind& kind) {
    return !node.pressures.contains(kind.condition) || tolerates(pod, kind.taint());
  };
  return !node.pressures.empty() && (!pod.node_name.empty() || std::ranges::all_of(kPressureKinds, lets_it_by));
}

}  // namespace kr::kube
