#include "kube/objects/groups.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/nodes.hpp"

namespace kr::kube {
namespace {

// A new node starts without the taints that the autoscaler, a cordon or a node condition put on an old one.
std::vector<Taint> lasting_taints(const Node& node) {
  std::vector<Taint> taints = node.taints;
  std::erase_if(taints, [](const Taint& taint) {
    return taint.key == "ToBeDeletedByClusterAutoscaler" || taint.key == "DeletionCandidateOfClusterAutoscaler" ||
           taint.key.starts_with("node.kubernetes.io/");
  });
  return taints;
}

bool same_shape(const Node& a, const Node& b, const std::vector<Workload>& workloads) {
  return a.allocatable == b.allocatable && std::ranges::is_permutation(lasting_taints(a), lasting_taints(b)) &&
         std::ranges::all_of(workloads, [&](const Workload& workload) {
           return workload.pod.selector.selects(a.name, a.labels) == workload.pod.selector.selects(b.name, b.labels);
         });
}

bool has_label_value(const Node& node, const std::string& value) {
  return std::ranges::any_of(node.labels, [&](const auto& label) { return label.second == value; });
}

// Returns the nodes that are in none of them.
std::vector<Node*> fill_declared_groups(Cluster& cluster, std::vector<Node*> left, Notes& notes) {
  if (!cluster.autoscaler || cluster.autoscaler->declared_groups.empty()) return left;
  for (const Group& group : cluster.autoscaler->declared_groups) {
    const auto is_member = [&](const Node* node) { return has_label_value(*node, group.label_value); };
    for (Node* node : left) {
      if (is_member(node)) node->group = cluster.groups.size();
    }
    if (std::erase_if(left, is_member) > 0) {
      cluster.groups.push_back(group);
    } else {
      Origin flag = cluster.autoscaler->origin;
      flag.line = group.span.line;
      notes.ignored.push_back(
          remark_on(flag, fmt::format("the node group {} is not modelled, as no Node given is in it", group.name)));
    }
  }
  std::vector<std::string> strays;
  for (const Node* node : left) {
    if (!node->control_plane) strays.push_back(node->name);
  }
  if (!strays.empty()) {
    notes.warnings.push_back(remark_on(
        cluster.autoscaler->origin,
        fmt::format("no label ties {} to a --nodes group, so no minimum or maximum size applies there", join(strays))));
  }
  return left;
}

void group_by_shape(Cluster& cluster, const std::vector<Node*>& nodes) {
  std::vector<const Node*> founders;
  for (Node* node : nodes) {
    const auto alike = std::ranges::find_if(
        founders, [&](const Node* founder) { return same_shape(*founder, *node, cluster.workloads); });
    if (alike != founders.end()) {
      node->group = (*alike)->group;
      continue;
    }
    node->group = cluster.groups.size();
    founders.push_back(node);
    cluster.groups.push_back({fmt::format("group-{}", founders.size())});
  }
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

void add_spares(Cluster& cluster, std::int64_t spares_per_group) {
  for (size_t index = 0; index < cluster.groups.size(); ++index) {
    const Group& group = cluster.groups[index];
    // A group that is full can still grow again after it has shrunk.
    const bool is_full = std::ranges::count(cluster.nodes, index, &Node::group) >= group.max_size;
    if (group.declared && is_full && group.min_size == group.max_size) continue;
    const auto original = std::ranges::find_if(
        cluster.nodes, [&](const Node& node) { return node.group == index && !node.control_plane; });
    if (original == cluster.nodes.end()) continue;
    Node spare{.name = {},
               .labels = original->labels,
               .taints = lasting_taints(*original),
               .allocatable = original->allocatable,
               .spare = true,
               .group = index};
    for (std::int64_t added = 0; added < spares_per_group; ++added) {
      spare.name = unused_node_name("new-node", cluster.nodes);
      spare.labels[kHostnameLabel] = spare.name;
      cluster.nodes.push_back(spare);
    }
  }
}

}  // namespace

void form_groups(Cluster& cluster, std::int64_t spares_per_group, Notes& notes) {
  std::vector<Node*> nodes;
  nodes.reserve(cluster.nodes.size());
  for (Node& node : cluster.nodes) nodes.push_back(&node);
  if (is_made_up(cluster.nodes.front())) {
    group_made_up_nodes(cluster, nodes, notes);
  } else {
    group_by_shape(cluster, fill_declared_groups(cluster, nodes, notes));
  }
  if (cluster.autoscaler) add_spares(cluster, spares_per_group);
}

}  // namespace kr::kube
