#include "kube/tables/victims.hpp"

#include <algorithm>

#include "kube/objects/relations.hpp"
#include "kube/tables/room.hpp"

namespace kr::kube {

bool outranks(const Workload& preemptor, const Workload& victim) {
  return preemptor.pod.preempts && preemptor.pod.node_name.empty() && preemptor.pod.priority > victim.pod.priority;
}

void mark_victims(Cluster& cluster) {
  std::vector<Workload>& workloads = cluster.workloads;
  const auto differ = [](const Workload& a, const Workload& b) { return a.pod.priority != b.pod.priority; };
  if (std::adjacent_find(workloads.begin(), workloads.end(), differ) == workloads.end()) return;
  const Room room(cluster);
  std::vector<std::vector<std::string>> scarce(cluster.nodes.size());
  for (size_t node = 0; node < cluster.nodes.size(); ++node) {
    for (const auto& [name, amount] : room.most_requested(node)) {
      if (amount > room.on(node, name)) scarce[node].push_back(name);
    }
  }
  const auto is_in_the_way = [&](size_t victim, size_t preemptor) {
    const auto is_wanted = [&](const std::string& name) {
      return amount_of(workloads[preemptor].pod.requests, name) > 0;
    };
    for (size_t node = 0; node < cluster.nodes.size(); ++node) {
      if (room.reaches(victim, node) && room.reaches(preemptor, node) && std::ranges::any_of(scarce[node], is_wanted))
        return true;
    }
    const auto counts_it = [&](const Spread& spread) { return matches(spread.term.selector, workloads[victim]); };
    return !keys_kept_apart(workloads[victim], workloads[preemptor]).empty() ||
           std::ranges::any_of(workloads[preemptor].pod.spread, counts_it);
  };
  for (size_t victim = 0; victim < workloads.size(); ++victim) {
    for (size_t other = 0; other < workloads.size() && !workloads[victim].preemptible; ++other) {
      workloads[victim].preemptible = outranks(workloads[other], workloads[victim]) && is_in_the_way(victim, other);
    }
  }
}

}  // namespace kr::kube
