#include "kube/objects/scalers/pool_offerings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kube/objects/nodes/node_labels.hpp"
#include "kube/objects/nodes/node_needs.hpp"
#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/scalers/node_pools.hpp"
#include "kube/objects/scalers/policy_doubts.hpp"
#include "kube/objects/slots.hpp"

namespace kr::kube {
namespace {

using LabelValues = std::set<std::string>;

constexpr const char* kOsLabel = "kubernetes.io/os";
constexpr std::array<const char*, 2> kRegionKeys{"topology.kubernetes.io/region",
                                                 "failure-domain.beta.kubernetes.io/region"};

// Karpenter reads the others as the first.
constexpr std::array<const char*, 3> kZoneKeys{kZoneLabels[0], kZoneLabels[1], "topology.ebs.csi.aws.com/zone"};

bool is_zone_key(const std::string& key) { return std::ranges::count(kZoneKeys, key) > 0; }

// Whatever it asks of other labels.
bool allows_value(const NodeSelector& selector, const std::string& key, const std::string& value) {
  const auto allows = [&](const Term& term) {
    return std::ranges::all_of(term, [&](const Requirement& each) { return each.key != key || each.accepts(value); });
  };
  return allows(selector.always) && std::ranges::any_of(selector.alternatives, allows);
}

LabelValues listed_by(const NodePool& pool, const std::string& key) { return values_listed({pool.requirements}, key); }

std::set<std::string> keys_in_use(const Cluster& cluster) {
  std::set<std::string> keys;
  for (const auto& [key, domains] : domains_needed(cluster)) keys.insert(key);
  for (const Workload& workload : cluster.workloads) {
    for (const Requirement& demand : demands_of(workload.pod.selector)) keys.insert(demand.key);
  }
  return keys;
}

LabelValues on_given_nodes(const std::string& key, const Cluster& cluster, std::optional<size_t> pool = {}) {
  LabelValues values;
  for (const Node& node : cluster.nodes) {
    if (!node.spare && !is_made_up(node) && node.labels.contains(key) && (!pool || node.pool == pool))
      values.insert(node.labels.at(key));
  }
  return values;
}

// Karpenter launches in the one that it runs in. If no Node shows which, it is the one that suits the most workloads.
std::string region_of(size_t index, const std::string& key, const Cluster& cluster) {
  LabelValues regions = on_given_nodes(key, cluster, index);
  if (regions.empty()) regions = listed_by(cluster.pools[index], key);
  if (regions.empty()) regions = on_given_nodes(key, cluster);
  if (regions.empty()) {
    regions.insert("made-up");
    for (const Workload& workload : cluster.workloads) regions.merge(values_listed(workload.pod.selector, key));
  }
  return std::ranges::max(regions, {}, [&](const std::string& region) {
    return std::ranges::count_if(
        cluster.workloads, [&](const Workload& workload) { return allows_value(workload.pod.selector, key, region); });
  });
}

// Those that a pool can be taken to have if it lists none. Empty if nothing tells.
LabelValues usual_values(const std::string& key, const Cluster& cluster) {
  if (key == kOsLabel) return {"linux"};
  if (const std::vector<std::string> real = real_values(key); !real.empty()) return {real[0], real[1]};
  LabelValues values = is_zone_key(key) ? on_given_nodes(kZoneKeys[0], cluster) : LabelValues{};
  if (values.empty()) return values;
  for (const NodePool& pool : cluster.pools) values.merge(listed_by(pool, key));
  return values;
}

// The domains without which some of its pods have no place. A lost node can be replaced in its own.
size_t least_domains(const Cluster& users, size_t index, const std::string& key) {
  const Workload& workload = users.workloads[index];
  if (is_daemon_set(users, workload)) return 1;
  const auto repels = [&](const Workload& other) {
    return !is_daemon_set(users, other) && keys_kept_apart(workload, other).contains(key);
  };
  size_t least =
      std::ranges::any_of(users.workloads, repels) ? domains_wanted(users, index)[key] - spare_nodes(users) : 1;
  for (const Spread& spread : workload.pod.spread) {
    if (spread.term.topology_key == key) least = std::max(least, static_cast<size_t>(spread.min_domains));
  }
  return least;
}

bool has_slot_for(const Workload& workload, size_t pool, const Cluster& cluster) {
  return obstacle_to_launch(cluster.pools[pool], workload.pod).empty() &&
         std::ranges::any_of(cluster.nodes, [&](const Node& node) {
           return node.spare && node.pool == pool && is_open_to(workload, node);
         });
}

LabelValues domains_offered(const NodePool& pool, const std::string& key, const Cluster& cluster) {
  LabelValues values = listed_by(pool, key);
  if (values.empty()) values = usual_values(key, cluster);
  if (values.empty() && is_zone_key(key)) values.insert("any");
  std::erase_if(values, [&](const std::string& value) { return !allows_value({pool.requirements}, key, value); });
  return values;
}

bool can_exceed_its_skew(const Spread& spread, const Cluster& cluster) {
  std::int64_t pods = 0;
  for (size_t index = 0; index < cluster.workloads.size(); ++index) {
    if (matches(spread.term.selector, cluster.workloads[index])) pods += lasting_pods(cluster, index);
  }
  return pods > spread.max_skew;
}

void doubt_foreign_domains(const Workload& workload, const Spread& spread, const Cluster& cluster, Notes& notes) {
  const std::string& key = spread.term.topology_key;
  std::vector<const NodePool*> own;
  std::vector<const NodePool*> foreign;
  for (size_t index = 0; index < cluster.pools.size(); ++index)
    (has_slot_for(workload, index, cluster) ? own : foreign).push_back(&cluster.pools[index]);
  if (own.empty() || !can_exceed_its_skew(spread, cluster)) return;
  const auto is_out_of_reach = [&](const std::string& value) {
    const auto offers_it = [&](const NodePool* pool) { return allows_value({pool->requirements}, key, value); };
    return allows_value(workload.pod.selector, key, value) && std::ranges::none_of(own, offers_it);
  };
  for (const NodePool* pool : foreign) {
    const auto is_tolerated = [&](const Taint& taint) { return tolerates(workload.pod, taint); };
    if (!pool->is_ready || (spread.honours_taints && !std::ranges::all_of(pool->taints, is_tolerated)) ||
        std::ranges::none_of(domains_offered(*pool, key, cluster), is_out_of_reach))
      continue;
    doubt_one(pool->origin,
              fmt::format("it offers a {} in which {} {} can get no node, and that Karpenter counts this in the "
                          "spread is not modelled",
                          key, workload.origin.kind, workload.origin.name),
              workload.origin, notes);
  }
}

}  // namespace

void narrow_to_offerings(size_t index, Cluster& cluster) {
  NodePool& pool = cluster.pools[index];
  const std::set<std::string> keys = keys_in_use(cluster);
  for (const Requirement& allowed : demands_of({pool.requirements, {pool.of_its_class}})) {
    for (const std::string& key : keys) {
      if (key != allowed.key && !(is_zone_key(key) && is_zone_key(allowed.key))) continue;
      const Requirement on_key{key, allowed.relation, allowed.values};
      if (std::ranges::count(pool.requirements, on_key) == 0) pool.requirements.push_back(on_key);
    }
  }
  for (const std::string key : kRegionKeys) {
    if (keys.contains(key))
      pool.requirements.push_back({key, Requirement::Operator::In, {region_of(index, key, cluster)}});
  }
  // Every node has these, so a pod cannot get one by ruling out all their values.
  for (const std::string key : {kCapacityTypeLabel, kZoneLabels.front()}) {
    const auto does_without = [&](const Workload& workload) {
      return std::ranges::any_of(demands_of(workload.pod.selector),
                                 [&](const Requirement& demand) { return demand.key == key && demand.accepts({}); });
    };
    if (std::ranges::any_of(cluster.workloads, does_without))
      pool.requirements.push_back({key, Requirement::Operator::Exists});
  }
}

void doubt_offerings(const NodePool& pool, const Cluster& users, const Cluster& cluster, Notes& notes) {
  const std::set<std::string> keys = keys_in_use(users);
  for (const std::string key : {kOsLabel, kCapacityTypeLabel, kZoneKeys[0], kZoneKeys[1], kZoneKeys[2]}) {
    if (!keys.contains(key) || !listed_by(pool, key).empty()) continue;
    const LabelValues usual = usual_values(key, cluster);
    if (is_zone_key(key)) {
      notes.assumptions.push_back(remark_on(pool.origin, usual.empty()
                                                             ? "it can launch in as many zones as the pods need."
                                                             : "it can launch in the zone of every given Node."));
    }
    for (size_t index = 0; index < users.workloads.size() && !usual.empty(); ++index) {
      const Workload& workload = users.workloads[index];
      const NodeSelector& selector = workload.pod.selector;
      const auto could_be_met = [&](Term term) {
        term.insert(term.end(), selector.always.begin(), selector.always.end());
        return labels_meeting(term, {}, users.pools).has_value();
      };
      const auto suits = [&](const std::string& value) { return allows_value(selector, key, value); };
      if (is_daemon_set(users, workload) || std::ranges::none_of(selector.alternatives, could_be_met) ||
          static_cast<size_t>(std::ranges::count_if(usual, suits)) >= least_domains(users, index, key))
        continue;
      doubt_one(pool.origin,
                fmt::format("{} {} needs a {} that nothing shows the pool to have; list the values in its requirements",
                            workload.origin.kind, workload.origin.name, key),
                workload.origin, notes);
    }
  }
}

void doubt_foreign_domains(const Cluster& cluster, Notes& notes) {
  for (const Workload& workload : cluster.workloads) {
    for (const Spread& spread : workload.pod.spread) {
      if (!is_daemon_set(cluster, workload)) doubt_foreign_domains(workload, spread, cluster, notes);
    }
  }
}

}  // namespace kr::kube
