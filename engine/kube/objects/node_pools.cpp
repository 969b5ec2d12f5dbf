#include "kube/objects/node_pools.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/machine_sizes.hpp"
#include "kube/objects/made_up_nodes.hpp"
#include "kube/objects/manifests.hpp"
#include "kube/objects/node_needs.hpp"
#include "kube/objects/nodes.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/selectors.hpp"

namespace kr::kube {
namespace {

constexpr const char* kPoolLabel = "karpenter.sh/nodepool";

Term read_pool_requirements(const Field& node_template, const Reading& reading) {
  Labels labels = read_labels(node_template["metadata"]["labels"]);
  labels[kPoolLabel] = reading.object.origin.name;
  const auto report_size = [&](const Requirement& requirement, const Field& field) {
    if (!hides_a_size(requirement)) return;
    reading.ignore(field.span(), fmt::format("how {} bounds a node's size is not modelled", requirement.key));
  };
  Term requirements = requiring(labels);
  for (const Requirement& label : requirements) report_size(label, node_template["metadata"]["labels"][label.key]);
  for (const Field& item : node_template["spec"]["requirements"].items()) {
    requirements.push_back(read_requirement(item, false, {"minValues"}));
    report_size(requirements.back(), item);
  }
  return requirements;
}

void read_consolidation(const Field& disruption, const Reading& reading, NodePool& pool) {
  constexpr Amount kUsualBudget{10, true};
  const std::string policy = disruption["consolidationPolicy"].one_of(
      {"WhenEmpty", pool.is_v1 ? "WhenEmptyOrUnderutilized" : "WhenUnderutilized"});
  const Field wait = disruption["consolidateAfter"];
  pool.removes_empty = wait.text() != "Never";
  pool.removes_underused = pool.removes_empty && policy != "WhenEmpty";
  pool.consolidate_after = pool.removes_empty ? read_go_duration(wait) : 0;
  std::optional<Amount> budget;
  for (const Field& item : disruption["budgets"].items()) {
    if (budget || item["schedule"] || item["reasons"]) {
      reading.ignore_field(item);
    } else if (const std::optional<std::int64_t> count = parse_integer(item["nodes"].required().text())) {
      budget = Amount{std::clamp<std::int64_t>(*count, 0, kMostSlots)};
    } else {
      budget = read_share(item["nodes"]);
    }
  }
  pool.budget = budget.value_or(disruption["budgets"].empty() ? kUsualBudget : Amount{100, true});
}

// Empty if nothing plainly stands in the way. Karpenter gives a node a label only if the pool or the cloud knows it.
std::string obstacle_to_launch(const NodePool& pool, const PodTemplate& pod) {
  if (!pod.node_name.empty()) return "has a nodeName";
  for (const Taint& taint : pool.taints) {
    if (!tolerates(pod, taint)) return "does not tolerate the taint " + taint.key;
  }
  const auto is_known = [&](const Requirement& demand) {
    return demand.accepts({}) || demand.key.find("kubernetes.io/") != std::string::npos ||
           demand.key.starts_with("karpenter.") || demand.key.starts_with("topology.") ||
           std::ranges::count(pool.requirements, demand.key, &Requirement::key) > 0;
  };
  const auto unknown = std::ranges::find_if_not(pod.selector.always, is_known);
  if (unknown != pod.selector.always.end()) return "selects the unknown label " + unknown->key;
  const auto all_known = [&](const Term& term) { return std::ranges::all_of(term, is_known); };
  return std::ranges::any_of(pod.selector.alternatives, all_known) ? "" : "has a node affinity for an unknown label";
}

// The pods that may use the pool, in a cluster with no Nodes, as if each also asked for the pool's requirements.
Cluster pods_for(const NodePool& pool, const Cluster& cluster) {
  Cluster alone{.pods_per_job = cluster.pods_per_job,
                .faults = cluster.faults,
                .events = cluster.events,
                .apps = cluster.apps,
                .daemons = cluster.daemons};
  std::erase_if(alone.daemons, [](const Daemon& daemon) { return !daemon.pod.node_name.empty(); });
  // An event on a Node that is given calls for a spare, but not for one of that name.
  for (ClusterEvent& event : alone.events) event.node_name.clear();
  for (Workload workload : cluster.workloads) {
    if (!obstacle_to_launch(pool, workload.pod).empty()) continue;
    workload.present.clear();
    Term& always = workload.pod.selector.always;
    always.insert(always.end(), pool.requirements.begin(), pool.requirements.end());
    alone.workloads.push_back(std::move(workload));
  }
  return alone;
}

std::vector<Node> nodes_to_suit(const NodePool& pool, const Cluster& cluster, const Resources& size, size_t least) {
  const Cluster alone = pods_for(pool, cluster);
  if (alone.workloads.empty()) return {};
  Notes unheard;
  std::vector<Node> nodes = make_up_nodes(alone, {}, unheard);
  least = std::max(least, machines_to_hold(alone, size) + spare_nodes(alone));
  if (nodes.size() < least) nodes = make_up_nodes(alone, {.count = least}, unheard);
  std::erase_if(nodes, [&](const Node& node) { return !meets_all(pool.requirements, node.labels); });
  return nodes;
}

std::string describe_machine(const Resources& stated) {
  std::vector<std::string> amounts;
  if (stated.contains("cpu")) amounts.push_back(counted(stated.at("cpu") / 1000, "CPU"));
  if (stated.contains("memory")) amounts.push_back(fmt::format("{}Mi", stated.at("memory") >> 20));
  if (amounts.empty()) return "room for them all";
  return fmt::format("the most that it allows, {}, none of it reserved for the system", join(amounts, " and "));
}

void add_pool_spares(size_t index, size_t least, const Resources& roomy, Cluster& cluster, Notes& notes) {
  const NodePool& pool = cluster.pools[index];
  const Resources stated = stated_size(pool.requirements);
  Resources size = stated;
  size.insert(roomy.begin(), roomy.end());
  std::vector<std::string> names;
  for (Node node : nodes_to_suit(pool, cluster, size, least)) {
    node.name = unused_node_name(pool.origin.name, cluster.nodes);
    node.labels[kHostnameLabel] = node.name;
    node.taints = pool.taints;
    node.allocatable = size;
    node.spare = true;
    node.pool = index;
    names.push_back(node.name);
    cluster.nodes.push_back(std::move(node));
  }
  if (names.empty()) return notes.warnings.push_back(remark_on(pool.origin, "no pod can use a node of this pool"));
  notes.assumptions.push_back(printable(fmt::format(
      "NodePool {} ({}:{}) can launch {}, with labels to suit the pods and {}. No node is replaced with a cheaper one.",
      pool.origin.name, pool.origin.file, pool.origin.line, abridged(names), describe_machine(stated))));
}

std::string why_no_pool_suits(const Workload& workload, const Cluster& cluster) {
  std::vector<std::string> reasons;
  for (const NodePool& pool : cluster.pools) {
    const std::string obstacle = obstacle_to_launch(pool, workload.pod);
    reasons.push_back(fmt::format("for NodePool {} ({}:{}), it {}", pool.origin.name, pool.origin.file,
                                  pool.origin.line,
                                  obstacle.empty() ? "selects labels that the requirements rule out" : obstacle));
  }
  return remark_on(workload.origin, join(reasons, "; "));
}

}  // namespace

void add_node_pool(const Reading& reading, Cluster& cluster) {
  const Object& object = reading.object;
  object.require_name();
  if (reading.survey.has_autoscaler) return reading.ignore_object("there is a cluster autoscaler too");
  const Field spec = object.root["spec"].required();
  const Field node_template = spec["template"].required();
  const auto unless_never = [](std::vector<std::string> known, const Field& mapping) {
    if (mapping["expireAfter"].text() == "Never") known.emplace_back("expireAfter");
    return known;
  };
  // Any pool that suits a pod may be picked, which covers their weights.
  reading.ignore_all_but(spec, {"disruption", "template", "weight"});
  reading.ignore_all_but(node_template["spec"],
                         unless_never({"nodeClassRef", "requirements", "taints"}, node_template["spec"]));
  reading.ignore_all_but(spec["disruption"],
                         unless_never({"budgets", "consolidateAfter", "consolidationPolicy"}, spec["disruption"]));
  NodePool pool{.origin = object.origin,
                .is_v1 = object.api_version != "karpenter.sh/v1beta1",
                .requirements = read_pool_requirements(node_template, reading),
                .taints = read_taints(node_template["spec"]["taints"])};
  read_consolidation(spec["disruption"], reading, pool);
  cluster.pools.push_back(std::move(pool));
}

void fill_node_pools(size_t new_nodes, Cluster& cluster, Notes& notes) {
  const Resources roomy = roomy_size(cluster);
  for (size_t index = 0; index < cluster.pools.size(); ++index) {
    for (Node& node : cluster.nodes) {
      const auto label = node.labels.find(kPoolLabel);
      if (label != node.labels.end() && label->second == cluster.pools[index].origin.name) node.pool = index;
    }
    add_pool_spares(index, new_nodes, roomy, cluster, notes);
  }
  std::vector<std::string> unsuited;
  for (const Workload& workload : cluster.workloads) {
    const auto suits = [&](const Node& node) { return node.spare && is_open_to(workload, node); };
    if (std::ranges::any_of(cluster.nodes, suits)) report_unknown_sizes(workload, notes);
    if (cluster.nodes.empty()) unsuited.push_back(why_no_pool_suits(workload, cluster));
  }
  if (cluster.nodes.empty()) {
    refuse_nothing_to_check("there are no Nodes, and no pod can use a node of a NodePool: " + abridged(unsuited, "; "),
                            notes);
  }
  if (cluster.groups.empty()) cluster.groups.emplace_back();
}

}  // namespace kr::kube
