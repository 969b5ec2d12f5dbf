// The nodes of each NodePool: those that are given, and a slot for each that it can launch.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "kube/objects/nodes/machine_sizes.hpp"
#include "kube/objects/nodes/made_up_nodes.hpp"
#include "kube/objects/nodes/node_labels.hpp"
#include "kube/objects/nodes/node_needs.hpp"
#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/nodes/reservations.hpp"
#include "kube/objects/pods/architectures.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/scalers/groups.hpp"
#include "kube/objects/scalers/node_pools.hpp"
#include "kube/objects/scalers/policy_doubts.hpp"
#include "kube/objects/scalers/pool_capacity.hpp"
#include "kube/objects/scalers/pool_offerings.hpp"
#include "kube/objects/selectors.hpp"
#include "kube/objects/storage/claims.hpp"
#include "kube/objects/workloads/daemons.hpp"

namespace kr::kube {
namespace {

// The pods that may use the pool, in a cluster with no Nodes, as if each also asked for the pool's requirements.
Cluster pods_for(const NodePool& pool, const Cluster& cluster) {
  Cluster alone{.pods_per_job = cluster.pods_per_job,
                .pools = {pool},
                .faults = cluster.faults,
                .events = cluster.events,
                .apps = cluster.apps,
                .daemons = cluster.daemons};
  std::erase_if(alone.daemons, [](const Daemon& daemon) { return !daemon.pod.node_name.empty(); });
  // An event on a Node that is given calls for a spare, but not for one of that name.
  for (ClusterEvent& event : alone.events) event.node_name.clear();
  // So does a node that expires, as if it were drained.
  if (pool.expire_after != kUnbounded) alone.events.push_back({.name = "any", .kind = EventKind::Drains});
  for (Workload workload : cluster.workloads) {
    const auto obstacle = is_daemon_set(cluster, workload) ? obstacle_to_use : obstacle_to_launch;
    if (!obstacle(pool, workload.pod).empty()) continue;
    workload.present.clear();
    renumber_claims(workload, [](size_t) { return std::nullopt; });
    Term& always = workload.pod.selector.always;
    always.insert(always.end(), pool.requirements.begin(), pool.requirements.end());
    alone.workloads.push_back(std::move(workload));
  }
  return alone;
}

std::vector<Node> nodes_to_suit(const NodePool& pool, const Cluster& alone, const Resources& size, size_t least) {
  if (alone.workloads.empty()) return {};
  Notes unheard;
  std::vector<Node> nodes = make_up_nodes(alone, {}, unheard);
  least = std::max(least, machines_to_hold(alone, size) + spare_nodes(alone));
  if (nodes.size() < least) nodes = make_up_nodes(alone, {.count = least}, unheard);
  std::erase_if(nodes, [&](const Node& node) { return !meets_all(pool.requirements, node.labels); });
  return nodes;
}

std::string describe_machine(const Resources& stated, bool is_reserved_known) {
  std::vector<std::string> amounts;
  if (stated.contains("cpu")) amounts.push_back(counted(stated.at("cpu") / 1000, "CPU"));
  if (stated.contains("memory")) amounts.push_back(fmt::format("{}Mi", stated.at("memory") >> 20));
  if (amounts.empty()) return "room for them all";
  return fmt::format("the most that it allows, {}, {}", join(amounts, " and "),
                     is_reserved_known ? "less what its given Nodes reserve" : "less the least that a system reserves");
}

void add_pool_spares(size_t index, size_t least, const Resources& roomy, Cluster& cluster, Notes& notes) {
  NodePool& pool = cluster.pools[index];
  const Cluster alone = pods_for(pool, cluster);
  const Resources stated = stated_size(pool.requirements);
  const PoolRoom room = room_in_pool(index, cluster);
  Resources size = room.most;
  const auto member = std::ranges::find(cluster.nodes, index, &Node::pool);
  const std::string example = member == cluster.nodes.end() ? "" : member->name;
  size.insert(roomy.begin(), roomy.end());
  const std::vector<Node> slots = nodes_to_suit(pool, alone, size, least);
  doubt_tight_fits(pool, size, room.sure, alone, notes);
  keep_tight_limits(index, alone, slots.size(), cluster, notes);
  for (const auto& [resource, limit] : pool.limits) size[resource] = std::min(size[resource], limit);
  doubt_large_pods(pool, alone, notes);
  doubt_architectures(pool, alone, notes);
  doubt_late_daemons(pool, alone, notes);
  doubt_offerings(pool, alone, cluster, notes);
  std::vector<std::string> names;
  for (Node node : slots) {
    const std::string made_up = std::exchange(node.name, unused_node_name(pool.origin.name, cluster.nodes));
    for (auto& [key, value] : node.labels) {
      if (value == made_up) value = node.name;
    }
    node.labels[kHostnameLabel] = node.name;
    node.taints = pool.taints;
    node.allocatable = size;
    node.spare = true;
    node.pool = index;
    names.push_back(node.name);
    if (!example.empty()) copy_node_pods(example, node.name, cluster);
    cluster.nodes.push_back(std::move(node));
  }
  if (!pool.is_ready) return;
  if (names.empty()) return notes.warnings.push_back(remark_on(pool.origin, "no pod can use a node of this pool"));
  notes.assumptions.push_back(printable(fmt::format(
      "NodePool {} ({}:{}) can launch {}, with labels to suit the pods and {}. No node is replaced with a cheaper one.",
      pool.origin.name, pool.origin.file, pool.origin.line, abridged(names),
      describe_machine(stated, room.is_from_given_nodes))));
}

std::string why_no_pool_suits(const Workload& workload, const Cluster& cluster) {
  std::vector<std::string> reasons;
  for (const NodePool& pool : cluster.pools) {
    const std::string obstacle = obstacle_to_launch(pool, workload.pod);
    reasons.push_back(fmt::format(
        "for NodePool {} ({}:{}), it {}", pool.origin.name, pool.origin.file, pool.origin.line,
        obstacle.empty() ? "selects labels that its requirements, NodeClass or region rule out" : obstacle));
  }
  return remark_on(workload.origin, join(reasons, "; "));
}

// Karpenter replaces a node that its pool no longer describes.
void join_pool(size_t index, const NodePool& pool, Node& node, Notes& notes) {
  node.pool = index;
  for (const Requirement& requirement : pool.requirements) {
    if (!node.labels.contains(requirement.key) || requirement.accepts(node.labels.at(requirement.key))) continue;
    doubt_all(pool.origin,
              fmt::format("Node {} has drifted in its {}, which is not modelled", node.name, requirement.key),
              Sway::Hinders, notes);
  }
}

void warn_of_missing_pools(const Cluster& cluster, Notes& notes) {
  std::set<std::string> missing;
  for (const Node& node : cluster.nodes) {
    const auto label = node.labels.find(kPoolLabel);
    if (node.pool || label == node.labels.end() || !missing.insert(label->second).second) continue;
    notes.warnings.push_back(
        remark_on(node.origin,
                  fmt::format("its NodePool, {}, is not given, so Karpenter leaves its nodes alone", label->second)));
  }
}

}  // namespace

void fill_node_pools(size_t new_nodes, Cluster& cluster, Notes& notes) {
  const Resources roomy = made_up_size(cluster);
  for (size_t index = 0; index < cluster.pools.size(); ++index) {
    const NodePool& pool = cluster.pools[index];
    for (Node& node : cluster.nodes) {
      const auto label = node.labels.find(kPoolLabel);
      if (label != node.labels.end() && label->second == pool.origin.name) join_pool(index, pool, node, notes);
    }
    narrow_to_offerings(index, cluster);
    add_pool_spares(index, new_nodes, roomy, cluster, notes);
  }
  doubt_foreign_domains(cluster, notes);
  warn_of_missing_pools(cluster, notes);
  for (const Workload& workload : cluster.workloads) {
    const auto suits = [&](const Node& node) { return node.spare && is_open_to(workload, node); };
    if (std::ranges::any_of(cluster.nodes, suits)) {
      report_unknown_sizes(workload, notes);
      if (!is_daemon_set(cluster, workload)) doubt_reserved_labels(workload, notes);
    } else if (!has_given_nodes(cluster)) {
      notes.warnings.push_back(why_no_pool_suits(workload, cluster));
    }
  }
  // A model needs a node, even if nothing will launch it.
  if (cluster.nodes.empty()) {
    const std::string name = unused_node_name(cluster.pools.front().origin.name, {});
    cluster.nodes.push_back({.name = name, .labels = usual_labels(name), .allocatable = roomy, .spare = true});
  }
  std::vector<Node*> slots;
  for (Node& node : cluster.nodes) {
    if (node.spare && node.pool) slots.push_back(&node);
  }
  group_by_shape(cluster, slots);
  if (cluster.groups.empty()) cluster.groups.emplace_back();
}

}  // namespace kr::kube
