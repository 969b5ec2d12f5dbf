#include "kube/objects/nodes/node_needs.hpp"

#include <algorithm>

#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"
#include "kube/objects/storage/claims.hpp"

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

std::int64_t domains_for_spread(const Cluster& cluster, const Spread& spread, std::int64_t rivals) {
  const std::int64_t pods =
      pods_that(cluster, [&](const Workload& other) { return matches(spread.term.selector, other); });
  const std::int64_t at_max_skew = std::max<std::int64_t>((pods + spread.max_skew - 1) / spread.max_skew, 1);
  // A node that it cannot use is still a domain, and holds the minimum at 0: each other one then takes maxSkew.
  const bool has_empty_domain = nodes_taken(cluster) > 0 || rivals > 0 || !spread.honours_affinity;
  return has_empty_domain ? at_max_skew + rivals : std::min(at_max_skew, spread.min_domains);
}

// A DaemonSet's rollout is a matter of how many nodes it takes at once, so there are enough for that to be several.
// Each is a pod more to follow, so a small percentage, which is one node in any cluster of a few, gets just two.
size_t nodes_for_rollout(const Cluster& cluster, size_t app) {
  constexpr std::int64_t kMost = 5;
  const std::vector<size_t> templates = templates_of(cluster, app);
  std::int64_t needed = templates.size() > 1 ? 2 : 1;
  for (size_t at = 1; at < templates.size(); ++at) {
    const Template& rollout = cluster.workloads[templates[at]].of_app.value();
    if (rollout.strategy != Strategy::RollingUpdate) continue;
    const Amount& amount = rollout.max_unavailable;
    const std::int64_t wanted =
        !amount.percent ? std::min(amount.value, kMost) : 100 / std::max<std::int64_t>(amount.value, 1) + 1;
    if (wanted <= kMost) needed = std::max(needed, wanted);
  }
  return needed;
}

// Adds the other's values to the term's, if the two differ in nothing but those of one list.
bool absorb(Term& term, const Term& other) {
  const auto asks_alike = [](const Requirement& a, const Requirement& b) {
    return a.key == b.key && a.relation == b.relation && a.on_node_name == b.on_node_name;
  };
  if (!std::ranges::equal(term, other, asks_alike)) return false;
  const auto has_same_values = [](const Requirement& a, const Requirement& b) { return a.values == b.values; };
  const auto [own, theirs] = std::ranges::mismatch(term, other, has_same_values);
  if (own == term.end()) return true;
  if (own->relation != Requirement::Operator::In || !std::equal(own + 1, term.end(), theirs + 1, has_same_values))
    return false;
  own->values.insert(theirs->values.begin(), theirs->values.end());
  return true;
}

}  // namespace

size_t spare_nodes(const Cluster& cluster) { return nodes_taken(cluster) + (cluster.autoscaler ? 1 : 0); }

std::map<std::string, size_t> domains_wanted(const Cluster& cluster, size_t workload) {
  const Workload& asked = cluster.workloads[workload];
  if (is_daemon_set(cluster, asked)) return {};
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

  std::map<std::string, size_t> wanted;
  for (const std::string& key : keys) wanted[key] = std::max<std::int64_t>(own, 1) + rivals + spare_nodes(cluster);
  for (const Spread& spread : asked.pod.spread) {
    size_t& domains = wanted[spread.term.topology_key];
    domains = std::max(domains, domains_for_spread(cluster, spread, rivals) + spare_nodes(cluster));
  }
  return wanted;
}

size_t nodes_needed(const Cluster& cluster, size_t workload, size_t filled) {
  const Workload& asked = cluster.workloads[workload];
  if (is_daemon_set(cluster, asked)) return nodes_for_rollout(cluster, asked.of_app.value().app);
  const size_t with_spares = 1 + spare_nodes(cluster);
  // On a single node, the pods that it follows, or its volume, could not be anywhere inconvenient.
  size_t needed = std::max<size_t>(
      with_spares, asked.pod.affinity.empty() && !can_meet_its_volume_elsewhere(cluster, asked) ? 1 : 2);
  for (const auto& [key, domains] : domains_wanted(cluster, workload)) {
    // Where a selector allows too few domains for spare ones, each needs its own spare nodes.
    const size_t allowed = values_allowed(asked.pod.selector, key);
    needed = std::max(needed, allowed > 0 && allowed < domains ? allowed * with_spares : domains);
  }
  // One more than any model can hold is enough to have it refused.
  return std::min<size_t>(needed + filled, kMostNodes + 1);
}

// The node controller evicts nothing unless some node is left, the autoscaler needs one to remove, the descheduler does
// nothing with a single one, and a user's model may ask where pods are.
size_t least_nodes(const Cluster& cluster) {
  if (!cluster.has_workloads() && !cluster.autoscaler) return 1;
  return cluster.autoscaler || cluster.descheduler || cluster.has_own_model || node_failures(cluster, 1) > 0 ? 2 : 1;
}

NodeSelector with_alternatives_merged(NodeSelector selector) {
  std::vector<Term> merged;
  for (Term& alternative : selector.alternatives) {
    if (std::ranges::none_of(merged, [&](Term& earlier) { return absorb(earlier, alternative); }))
      merged.push_back(std::move(alternative));
  }
  selector.alternatives = std::move(merged);
  return selector;
}

std::map<std::string, Domains> domains_needed(const Cluster& cluster) {
  std::map<std::string, Domains> domains;
  // Pods that must share a zone may be unable to share a node.
  for (const std::string& key : topology_keys(cluster)) domains[key] = Domains::One;
  for (const Workload& workload : cluster.workloads) {
    for (const PodTerm& term : workload.pod.anti_affinity) domains[term.topology_key] = Domains::OneForEachNode;
    for (const Spread& spread : workload.pod.spread) domains[spread.term.topology_key] = Domains::OneForEachNode;
  }
  if (allowed_fault(cluster, "zone-loss") != nullptr) domains.emplace(kZoneLabels.front(), Domains::OneForEachNode);
  return domains;
}

std::set<std::string> values_listed(const NodeSelector& selector, const std::string& key) {
  const auto lists_values = [&](const Requirement& demand) {
    return demand.relation == Requirement::Operator::In &&
           (demand.key == key || (demand.on_node_name && key == kHostnameLabel));
  };
  if (const auto demand = std::ranges::find_if(selector.always, lists_values); demand != selector.always.end()) {
    return demand->values;
  }
  std::set<std::string> values;
  for (const Term& alternative : selector.alternatives) {
    const auto demand = std::ranges::find_if(alternative, lists_values);
    if (demand == alternative.end()) return {};
    values.insert(demand->values.begin(), demand->values.end());
  }
  return values;
}

size_t values_allowed(const NodeSelector& selector, const std::string& key) {
  return values_listed(selector, key).size();
}

}  // namespace kr::kube
