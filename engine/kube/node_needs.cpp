#include "kube/node_needs.hpp"

#include <algorithm>

#include "kube/relations.hpp"
#include "kube/slots.hpp"

namespace kr::kube {
namespace {

// No number of nodes gets a pod away from a DaemonSet, so those do not count.
template <typename Predicate>
std::int64_t pods_that(const Cluster& cluster, const Predicate& counts) {
  std::set<size_t> counted_apps;
  std::int64_t total = 0;
  for (size_t index = 0; index < cluster.workloads.size(); ++index) {
    const Workload& other = cluster.workloads[index];
    if (is_daemon_set(cluster, other) || !counts(other)) continue;
    if (!other.of_app || counted_apps.insert(other.of_app->app).second) total += lasting_pods(cluster, index);
  }
  return total;
}

// Where a selector allows too few domains for spare ones, each needs its own spare nodes.
std::int64_t nodes_for(const Workload& workload, const std::string& key, std::int64_t domains, std::int64_t spares) {
  const auto allowed = static_cast<std::int64_t>(values_allowed(workload.pod.selector, key));
  return allowed > 0 && allowed < domains + spares ? allowed * (1 + spares) : domains + spares;
}

std::int64_t nodes_for_spread(const Cluster& cluster, const Workload& workload, const Spread& spread,
                              std::int64_t spares, std::int64_t rivals) {
  const std::int64_t pods =
      pods_that(cluster, [&](const Workload& other) { return matches(spread.term.selector, other); });
  const std::int64_t at_max_skew = std::max<std::int64_t>((pods + spread.max_skew - 1) / spread.max_skew, 1);
  // A node that it cannot use is still a domain, and holds the minimum at 0: each other one then takes maxSkew.
  const bool has_empty_domain = nodes_taken(cluster) > 0 || rivals > 0 || !spread.honours_affinity;
  const std::int64_t domains = has_empty_domain ? at_max_skew + rivals : std::min(at_max_skew, spread.min_domains);
  return nodes_for(workload, spread.term.topology_key, domains, spares);
}

}  // namespace

size_t nodes_needed(const Cluster& cluster, size_t workload) {
  const Workload& asked = cluster.workloads[workload];
  if (is_daemon_set(cluster, asked)) return 1;
  const auto is_own = [&](const Workload& other) {
    return &other == &asked || (asked.of_app && other.of_app && asked.of_app->app == other.of_app->app);
  };
  std::set<std::string> keys;
  const auto repels = [&](const Workload& other) {
    const std::set<std::string> between = keys_kept_apart(asked, other);
    keys.insert(between.begin(), between.end());
    return !between.empty();
  };
  const std::int64_t own = pods_that(cluster, [&](const Workload& other) { return is_own(other) && repels(other); });
  const std::int64_t rivals =
      pods_that(cluster, [&](const Workload& other) { return !is_own(other) && repels(other); });
  const std::int64_t spares = nodes_taken(cluster) + (cluster.autoscaler ? 1 : 0);

  std::int64_t needed = 1 + spares;
  for (const std::string& key : keys) {
    needed = std::max(needed, nodes_for(asked, key, std::max<std::int64_t>(own, 1) + rivals, spares));
  }
  for (const Spread& spread : asked.pod.spread) {
    needed = std::max(needed, nodes_for_spread(cluster, asked, spread, spares, rivals));
  }
  // One more than any model can hold is enough to have it refused.
  return std::min<size_t>(needed, kMostSlots + 1);
}

std::map<std::string, Domains> domains_needed(const Cluster& cluster) {
  std::map<std::string, Domains> domains;
  for (const std::string& key : topology_keys(cluster)) domains[key] = Domains::OneForEachNode;
  // Pods that must share a zone, but not a node, need a zone with several nodes.
  for (const Workload& workload : cluster.workloads) {
    const auto is_kept_apart = [&](const Workload& other) { return !keys_kept_apart(workload, other).empty(); };
    for (const PodTerm& term : workload.pod.affinity) {
      if (!workload.pod.spread.empty() || std::ranges::any_of(cluster.workloads, is_kept_apart)) {
        domains[term.topology_key] = Domains::One;
      }
    }
  }
  for (const Workload& workload : cluster.workloads) {
    for (const PodTerm& term : workload.pod.anti_affinity) domains[term.topology_key] = Domains::OneForEachNode;
    for (const Spread& spread : workload.pod.spread) domains[spread.term.topology_key] = Domains::OneForEachNode;
  }
  return domains;
}

size_t values_allowed(const NodeSelector& selector, const std::string& key) {
  const auto lists_values = [&](const Requirement& demand) {
    return demand.relation == Requirement::Operator::In &&
           (demand.key == key || (demand.on_node_name && key == kHostnameLabel));
  };
  if (const auto demand = std::ranges::find_if(selector.always, lists_values); demand != selector.always.end()) {
    return demand->values.size();
  }
  // Nodes are made up for the first alternative.
  if (selector.alternatives.empty()) return 0;
  const Term& first = selector.alternatives.front();
  const auto demand = std::ranges::find_if(first, lists_values);
  return demand == first.end() ? 0 : demand->values.size();
}

}  // namespace kr::kube
