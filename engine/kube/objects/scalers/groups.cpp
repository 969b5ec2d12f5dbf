#include "kube/objects/scalers/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/scalers/node_pools.hpp"
#include "kube/objects/scalers/policy_doubts.hpp"
#include "kube/objects/workloads/daemons.hpp"

namespace kr::kube {
namespace {

// A new node starts without the taints that the autoscaler, a cordon or a node condition put on an old one.
std::vector<Taint> lasting_taints(const Node& node, const Cluster& cluster) {
  std::vector<Taint> taints = node.taints;
  std::erase_if(taints, [&](const Taint& taint) {
    return taint.key == "ToBeDeletedByClusterAutoscaler" || taint.key == "DeletionCandidateOfClusterAutoscaler" ||
           taint.key.starts_with("node.kubernetes.io/") || taint.key.starts_with("node.cloudprovider.kubernetes.io/") ||
           taint.key.find("-taint.cluster-autoscaler.kubernetes.io/") != std::string::npos ||
           (cluster.autoscaler && cluster.autoscaler->passing_taints.contains(taint.key));
  });
  return taints;
}

// The keys of the domains, such as zones, that pods tell apart and that a new node shares with an old one.
std::set<std::string> zone_keys(const Cluster& cluster) {
  std::set<std::string> keys =
      cluster.autoscaler || !cluster.pools.empty() ? topology_keys(cluster) : std::set<std::string>{};
  keys.erase(kHostnameLabel);
  return keys;
}

// A made-up node that is a domain of its own has its name for the value. So has a new one, which stands for a node in
// whichever zone is wanted.
bool is_own_domain(const Node& node, const std::string& key) {
  return is_made_up(node) && node.labels.contains(key) && node.labels.at(key) == node.name;
}

Labels zone_of(const Node& node, const std::set<std::string>& keys) {
  Labels zone;
  for (const std::string& key : keys) {
    if (node.labels.contains(key)) zone[key] = is_own_domain(node, key) ? "" : node.labels.at(key);
  }
  return zone;
}

bool same_shape(const Node& a, const Node& b, const Cluster& cluster) {
  return a.allocatable == b.allocatable &&
         std::ranges::is_permutation(lasting_taints(a, cluster), lasting_taints(b, cluster)) &&
         std::ranges::all_of(cluster.workloads, [&](const Workload& workload) {
           return workload.pod.selector.selects(a.name, a.labels) == workload.pod.selector.selects(b.name, b.labels);
         });
}

// What the node's cloud or installer calls its group. Empty if no usual label says.
std::string pool_name_of(const Node& node) {
  for (const char* key :
       {"eks.amazonaws.com/nodegroup", "alpha.eksctl.io/nodegroup-name", "cloud.google.com/gke-nodepool",
        "kubernetes.azure.com/agentpool", "agentpool", "kops.k8s.io/instancegroup"}) {
    if (const auto label = node.labels.find(key); label != node.labels.end()) return label->second;
  }
  return {};
}

bool has_label_value(const Node& node, const std::string& value) {
  return std::ranges::any_of(node.labels, [&](const auto& label) { return label.second == value; });
}

// As a URL does, or k8s-web-us-east-1b for a node in us-east-1a.
bool names_another_zone(const std::string& name, const std::string& zone) {
  if (zone.empty() || name.find(zone) != std::string::npos) return false;
  if (name.find("/zones/") != std::string::npos) return true;
  const auto is_letter = [](char each) { return each >= 'a' && each <= 'z'; };
  const std::string region = zone.substr(0, zone.size() - 1);
  const size_t at = name.find(region);
  if (at == std::string::npos || region.find('-') == std::string::npos || !is_letter(zone.back())) return false;
  const std::string rest = name.substr(at + region.size()) + "--";
  return is_letter(rest[0]) && (rest[1] == '-' || rest[1] == '.');
}

// A cloud names the group of a pool after it, as in eks-POOL-ID, gke-CLUSTER-POOL-ID-grp or aks-POOL-ID-vmss. Of the
// pools whose names it has, the longest is meant.
std::string pool_named_by(const Group& group, const Cluster& cluster) {
  std::string longest;
  for (const Node& node : cluster.nodes) {
    const std::string pool = pool_name_of(node);
    const bool is_named = pool == group.label_value || group.label_value.find('-' + pool + '-') != std::string::npos;
    if (is_named && pool.size() > longest.size()) longest = pool;
  }
  return longest;
}

// What says that a node is in a group, the weakest first.
enum class Tie : std::uint8_t { None, SomeLabel, Pool, PoolAndZone, PoolLabel };

// `pool` is the one that the group is named after. A pool that has several groups has one for each zone.
Tie tie_between(const Group& group, const std::string& pool, const Node& node) {
  const std::string& name = group.label_value;
  const std::string own_pool = pool_name_of(node);
  const Tie by_label = has_label_value(node, name) ? Tie::SomeLabel : Tie::None;
  if (pool.empty() || own_pool.empty()) return by_label;
  if (own_pool != pool) return Tie::None;
  if (own_pool == name || by_label != Tie::None) return Tie::PoolLabel;
  const std::string zone = zone_in(node.labels);
  if (names_another_zone(name, zone)) return Tie::None;
  const std::string ending = name.substr(name.rfind('-') + 1);
  const bool names_its_zone = name.find(zone) != std::string::npos || (!ending.empty() && zone.ends_with(ending));
  return !zone.empty() && names_its_zone ? Tie::PoolAndZone : Tie::Pool;
}

// The --nodes group to which each node has the strongest tie, for those that have any.
std::map<const Node*, const Group*> closest_groups(const Autoscaler& autoscaler, const std::vector<Node*>& nodes,
                                                   const Cluster& cluster, Notes& notes) {
  std::map<const Node*, const Group*> closest;
  std::map<const Node*, const Group*> rivals;
  std::map<const Node*, Tie> strongest;
  for (const Group& group : autoscaler.declared_groups) {
    const std::string pool = pool_named_by(group, cluster);
    for (const Node* node : nodes) {
      const Tie tie = tie_between(group, pool, *node);
      if (tie > strongest[node]) {
        strongest[node] = tie;
        closest[node] = &group;
        rivals.erase(node);
      } else if (tie != Tie::None && tie == strongest[node] && closest[node]->label_value != group.label_value) {
        rivals[node] = &group;
      }
    }
  }
  const auto torn = std::ranges::find_if(nodes, [&](const Node* node) { return rivals.contains(node); });
  if (torn != nodes.end()) {
    doubt_all(autoscaler.origin,
              fmt::format("nothing says whether Node {} is in the node group {} or {}", (*torn)->name,
                          closest[*torn]->name, rivals[*torn]->name),
              Sway::Places, notes);
  }
  return closest;
}

Origin place_of(const Span& flag, const Autoscaler& autoscaler) {
  Origin origin = autoscaler.origin;
  origin.line = flag.line;
  return origin;
}

void check_size(const Group& group, std::int64_t members, const Autoscaler& autoscaler, Notes& notes) {
  if (members >= group.min_size && members <= group.max_size) return;
  const bool is_over = members > group.max_size;
  notes.warnings.push_back(remark_on(
      place_of(group.span, autoscaler),
      fmt::format("the node group {} is to have {} {}, but has {} of those given, so it cannot {}", group.name,
                  is_over ? "at most" : "at least", counted(is_over ? group.max_size : group.min_size, "node"), members,
                  is_over ? "grow" : "shrink")));
}

void check_total(const Cluster& cluster, const Autoscaler& autoscaler, Notes& notes) {
  const auto most = autoscaler.settings.find("max_nodes_total");
  const std::int64_t limit = most == autoscaler.settings.end() ? 0 : parse_integer(most->second.text).value_or(0);
  if (limit == 0 || limit >= std::ssize(cluster.nodes)) return;
  notes.warnings.push_back(remark_on(place_of(most->second.span, autoscaler),
                                     fmt::format("--max-nodes-total is {}, but {} are given, so none can be added",
                                                 limit, counted(cluster.nodes.size(), "Node"))));
}

// A virtual kubelet has no machine, and Fargate, EKS Auto Mode, Karpenter and a hybrid node's owner manage their own.
bool is_in_no_group(const Node& node) {
  const auto has = [&](const char* key, const char* value) {
    return node.labels.contains(key) && node.labels.at(key) == value;
  };
  constexpr const char* kComputeType = "eks.amazonaws.com/compute-type";
  return has(kComputeType, "fargate") || has(kComputeType, "auto") || has(kComputeType, "hybrid") ||
         has("type", "virtual-kubelet") || node.labels.contains(kPoolLabel) ||
         std::ranges::count(node.taints, "virtual-kubelet.io/provider", &Taint::key) > 0;
}

void leave_unmanaged(const std::vector<Node*>& nodes, Cluster& cluster) {
  if (nodes.empty()) return;
  for (Node* node : nodes) node->group = cluster.groups.size();
  cluster.groups.push_back({.name = "unmanaged",
                            .declared = true,
                            .min_size = std::ssize(nodes),
                            .max_size = std::ssize(nodes),
                            .is_unmanaged = true});
}

// Returns the nodes that are in none of them.
std::vector<Node*> fill_declared_groups(Cluster& cluster, std::vector<Node*> left, Notes& notes) {
  if (!cluster.autoscaler) return left;
  Autoscaler& autoscaler = *cluster.autoscaler;
  autoscaler.has_empty_groups = autoscaler.discovers_groups;
  check_total(cluster, autoscaler, notes);
  if (autoscaler.declared_groups.empty()) return left;
  std::vector<Group> unseen;
  const std::map<const Node*, const Group*> closest = closest_groups(autoscaler, left, cluster, notes);
  for (const Group& group : autoscaler.declared_groups) {
    const auto is_member = [&](const Node* node) { return closest.contains(node) && closest.at(node) == &group; };
    for (Node* node : left) {
      if (is_member(node)) node->group = cluster.groups.size();
    }
    if (const size_t members = std::erase_if(left, is_member); members > 0) {
      check_size(group, static_cast<std::int64_t>(members), autoscaler, notes);
      cluster.groups.push_back(group);
    } else {
      unseen.push_back(group);
      notes.ignored.push_back(
          remark_on(place_of(group.span, autoscaler),
                    fmt::format("the node group {} is not modelled, as no Node given is in it", group.name)));
    }
  }
  // With every group accounted for, these are in none, and it neither adds nor removes such a node.
  const auto may_have_nodes = [](const Group& group) { return group.max_size > 0; };
  if (std::ranges::none_of(unseen, may_have_nodes) && !autoscaler.discovers_groups && !left.empty()) {
    leave_unmanaged(left, cluster);
    return {};
  }
  std::vector<std::string> strays;
  for (const Node* node : left) {
    if (!node->control_plane) strays.push_back(node->name);
  }
  // One with a minimum must be the group of some of the strays, if there are any.
  autoscaler.has_empty_groups |= std::ranges::any_of(
      unseen, [&](const Group& group) { return group.max_size > 0 && (group.min_size == 0 || strays.empty()); });
  if (!strays.empty()) {
    notes.warnings.push_back(remark_on(
        autoscaler.origin,
        fmt::format("no label ties {} to a --nodes group, so no minimum or maximum size applies there", join(strays))));
  }
  return left;
}

// Nothing says which --nodes group a made-up node would be in. That matters unless none of them can change.
void group_made_up_nodes(Cluster& cluster, const std::vector<Node*>& nodes, Notes& notes) {
  if (!cluster.autoscaler || cluster.autoscaler->declared_groups.empty()) return group_by_shape(cluster, nodes);
  const std::vector<Group>& declared = cluster.autoscaler->declared_groups;
  if (std::ranges::all_of(declared, [](const Group& group) { return group.min_size == group.max_size; })) {
    const auto size = static_cast<std::int64_t>(nodes.size());
    cluster.groups.push_back({declared.front().name, true, size, size});
    notes.assumptions.emplace_back(
        "Every --nodes group has a fixed size, so the made-up nodes' group can neither grow nor shrink.");
  } else {
    group_by_shape(cluster, nodes);
    notes.assumptions.emplace_back("The sizes in the --nodes flags do not bind the made-up nodes.");
  }
}

// The group's first node in each zone.
std::vector<Node> templates_of_group(size_t index, const Cluster& cluster) {
  const std::set<std::string> keys = zone_keys(cluster);
  std::set<Labels> zones;
  std::vector<Node> templates;
  for (const Node& node : cluster.nodes) {
    if (node.group == index && !node.control_plane && zones.insert(zone_of(node, keys)).second)
      templates.push_back(node);
  }
  return templates;
}

bool share_a_pool(const Node& a, const Node& b) {
  return !a.spare && !b.spare && !is_made_up(a) && !pool_name_of(a).empty() && pool_name_of(a) == pool_name_of(b);
}

// One that some node of the pool lacks was put on the others afterwards, and is not in the pool's template.
Labels labels_of_a_new(const Node& original, const Cluster& cluster) {
  Labels labels = original.labels;
  for (const Node& other : cluster.nodes) {
    if (share_a_pool(original, other))
      std::erase_if(labels, [&](const auto& label) { return !other.labels.contains(label.first); });
  }
  return labels;
}

Node blank_like(const Node& original, const Cluster& cluster) {
  const std::string stem = original.spare && original.pool ? cluster.pools[*original.pool].origin.name : "new-node";
  Node spare{.name = unused_node_name(stem, cluster.nodes),
             .labels = labels_of_a_new(original, cluster),
             .taints = original.spare ? original.taints : lasting_taints(original, cluster),
             .allocatable = original.allocatable,
             .spare = true,
             .group = original.group,
             .pool = original.spare ? original.pool : std::nullopt};
  for (auto& [key, value] : spare.labels) {
    if (is_own_domain(original, key)) value = spare.name;
  }
  spare.labels[kHostnameLabel] = spare.name;
  return spare;
}

void add_spare_like(const Node& original, Cluster& cluster) {
  cluster.nodes.push_back(blank_like(original, cluster));
  copy_node_pods(original.name, cluster.nodes.back().name, cluster);
}

void doubt_new_nodes_for(const Workload& workload, std::string_view remark, const Origin& cause, Notes& notes) {
  notes.influences.push_back({remark_on(cause, remark), {workload.origin, cause}, Sway::Hinders, {workload.origin}});
}

bool is_a_zone_label(const std::string& key) {
  return key == "zone" || key.ends_with("/zone") || key.ends_with("/zone-id");
}

// A new node is taken to be like the first, but may as well be like any other.
void doubt_odd_members(const Node& spare, const Autoscaler& autoscaler, const Cluster& cluster, Notes& notes) {
  if (!cluster.groups[spare.group].declared) return;
  for (const Workload& workload : cluster.workloads) {
    const auto would_take_it = [&](const Node& node) {
      const auto is_tolerated = [&](const Taint& taint) { return tolerates(workload.pod, taint); };
      const auto has_room = [&](const auto& request) {
        return request.second <= amount_of(node.allocatable, request.first);
      };
      return workload.pod.selector.selects(node.name, node.labels) &&
             std::ranges::all_of(lasting_taints(node, cluster), is_tolerated) &&
             std::ranges::all_of(workload.pod.requests, has_room);
    };
    const auto odd = std::ranges::find_if(
        cluster.nodes, [&](const Node& node) { return node.group == spare.group && !would_take_it(node); });
    if (odd == cluster.nodes.end() || is_daemon_set(cluster, workload) || !would_take_it(spare)) continue;
    const std::string remark =
        fmt::format("a new node of the group {} may be like {}, which does not suit {} {}",
                    cluster.groups[spare.group].name, odd->name, workload.origin.kind, workload.origin.name);
    doubt_new_nodes_for(workload, remark, autoscaler.origin, notes);
  }
}

// Nothing says which of the values that a label has in a pool is the template's. Each zone has a group of its own.
void doubt_odd_labels(const Node& original, const Cluster& cluster, Notes& notes) {
  const Node spare = blank_like(original, cluster);
  std::set<std::string> keys = zone_keys(cluster);
  keys.insert(kHostnameLabel);
  std::set<std::pair<std::string, std::string>> odd_labels;
  for (const Node& other : cluster.nodes) {
    if (!share_a_pool(original, other)) continue;
    for (const auto& [key, value] : spare.labels) {
      if (!keys.contains(key) && !is_a_zone_label(key) && other.labels.at(key) != value)
        odd_labels.emplace(key, other.labels.at(key));
    }
  }
  for (const auto& [key, value] : odd_labels) {
    Labels labels = spare.labels;
    labels[key] = value;
    for (const Workload& workload : cluster.workloads) {
      const NodeSelector& selector = workload.pod.selector;
      if (selector.selects(spare.name, labels) || !selector.selects(spare.name, spare.labels) ||
          is_daemon_set(cluster, workload))
        continue;
      doubt_new_nodes_for(workload,
                          fmt::format("the Nodes of the pool {} differ in their {}, so a new one may not suit {} {}",
                                      pool_name_of(original), key, workload.origin.kind, workload.origin.name),
                          original.origin, notes);
    }
  }
}

void add_spares(const Autoscaler& autoscaler, std::int64_t spares_per_group, Cluster& cluster, Notes& notes) {
  for (size_t index = 0; index < cluster.groups.size(); ++index) {
    const Group& group = cluster.groups[index];
    // A group that is full can still grow again after it has shrunk.
    const bool is_full = std::ranges::count(cluster.nodes, index, &Node::group) >= group.max_size;
    if (group.declared && is_full && group.min_size == group.max_size) continue;
    const std::vector<Node> templates = templates_of_group(index, cluster);
    if (templates.size() > 1) {
      doubt_all(autoscaler.origin,
                fmt::format("the node group {} spans zones that pods tell apart, and the cloud's choice among them is "
                            "not modelled",
                            group.name),
                Sway::Hinders, notes);
    }
    for (const Node& original : templates) {
      if (templates.size() == 1) doubt_odd_members(blank_like(original, cluster), autoscaler, cluster, notes);
      if (!group.declared) doubt_odd_labels(original, cluster, notes);
      for (std::int64_t added = 0; added < spares_per_group; ++added) add_spare_like(original, cluster);
    }
  }
}

}  // namespace

void group_by_shape(Cluster& cluster, const std::vector<Node*>& nodes) {
  const std::set<std::string> keys = zone_keys(cluster);
  std::vector<const Node*> founders;
  for (Node* node : nodes) {
    const auto alike = std::ranges::find_if(founders, [&](const Node* founder) {
      return founder->pool == node->pool && pool_name_of(*founder) == pool_name_of(*node) &&
             zone_of(*founder, keys) == zone_of(*node, keys) && same_shape(*founder, *node, cluster);
    });
    if (alike != founders.end()) {
      node->group = (*alike)->group;
      continue;
    }
    node->group = cluster.groups.size();
    founders.push_back(node);
    cluster.groups.push_back(
        {pool_name_of(*node).empty() ? fmt::format("group-{}", founders.size()) : pool_name_of(*node)});
  }
}

bool add_spare_nodes(Cluster& cluster) {
  constexpr size_t kMostForAGroup = 4;
  std::map<size_t, size_t> added;
  for (const Node& node : std::vector(cluster.nodes)) {
    if (node.spare && added[node.group]++ < kMostForAGroup) add_spare_like(node, cluster);
  }
  return !added.empty();
}

void form_groups(Cluster& cluster, std::int64_t spares_per_group, Notes& notes) {
  std::vector<Node*> nodes;
  std::vector<Node*> unmanaged;
  for (Node& node : cluster.nodes) {
    const bool is_unmanaged =
        cluster.autoscaler && (cluster.autoscaler->has_no_groups || (!is_made_up(node) && is_in_no_group(node)));
    (is_unmanaged ? unmanaged : nodes).push_back(&node);
  }
  if (is_made_up(cluster.nodes.front())) {
    group_made_up_nodes(cluster, nodes, notes);
  } else {
    group_by_shape(cluster, fill_declared_groups(cluster, nodes, notes));
  }
  leave_unmanaged(unmanaged, cluster);
  if (!cluster.autoscaler) return;
  add_spares(*cluster.autoscaler, spares_per_group, cluster, notes);
  if (cluster.autoscaler->discovers_groups)
    notes.assumptions.emplace_back("The node groups that the autoscaler discovers have no maximum size.");
}

}  // namespace kr::kube
