#include "kube/node_pools.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/made_up_nodes.hpp"
#include "kube/manifests.hpp"
#include "kube/nodes.hpp"
#include "kube/relations.hpp"
#include "kube/selectors.hpp"

namespace kr::kube {
namespace {

constexpr const char* kPoolLabel = "karpenter.sh/nodepool";

Term read_pool_requirements(const Field& node_template, const std::string& pool_name) {
  Labels labels = read_labels(node_template["metadata"]["labels"]);
  labels[kPoolLabel] = pool_name;
  Term requirements = requiring(labels);
  for (const Field& item : node_template["spec"]["requirements"].items()) {
    requirements.push_back(read_requirement(item, false, {"minValues"}));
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

// Karpenter gives a node a label that a pod asks for only if the pool or the cloud knows that label.
bool can_launch_for(const NodePool& pool, const Workload& workload) {
  const auto is_known = [&](const Requirement& demand) {
    return demand.accepts({}) || demand.key.find("kubernetes.io/") != std::string::npos ||
           demand.key.starts_with("karpenter.") || demand.key.starts_with("topology.") ||
           std::ranges::count(pool.requirements, demand.key, &Requirement::key) > 0;
  };
  const auto all_known = [&](const Term& term) { return std::ranges::all_of(term, is_known); };
  const PodTemplate& pod = workload.pod;
  return pod.node_name.empty() && all_known(pod.selector.always) &&
         std::ranges::any_of(pod.selector.alternatives, all_known) &&
         std::ranges::all_of(pool.taints, [&](const Taint& taint) { return tolerates(pod, taint); });
}

// Their labels are made up as for a cluster with no Nodes, whose every pod also asked for the pool's requirements.
std::vector<Node> nodes_to_suit(const NodePool& pool, const Cluster& cluster, size_t least) {
  Cluster alone{.apps = cluster.apps};
  for (Workload workload : cluster.workloads) {
    if (!can_launch_for(pool, workload)) continue;
    workload.present.clear();
    Term& always = workload.pod.selector.always;
    always.insert(always.end(), pool.requirements.begin(), pool.requirements.end());
    alone.workloads.push_back(std::move(workload));
  }
  if (alone.workloads.empty()) return {};
  Notes unheard;
  std::vector<Node> nodes = make_up_nodes(alone, {}, unheard);
  if (nodes.size() < least) nodes = make_up_nodes(alone, {.count = least}, unheard);
  std::erase_if(nodes, [&](const Node& node) { return !meets_all(pool.requirements, node.labels); });
  return nodes;
}

// The most cores that the pool's requirements allow an instance.
std::optional<std::int64_t> most_cores(const NodePool& pool) {
  constexpr std::int64_t kMostCores = 1024;
  Term limits = pool.requirements;
  std::erase_if(limits, [](const Requirement& limit) {
    return !limit.key.ends_with("/instance-cpu") && !limit.key.ends_with("/sku-cpu");
  });
  for (std::int64_t cores = kMostCores; cores > 0; --cores) {
    if (std::ranges::all_of(limits, [&](const Requirement& limit) { return limit.accepts(std::to_string(cores)); })) {
      return cores == kMostCores ? std::nullopt : std::optional(cores);
    }
  }
  return {};
}

void add_pool_spares(size_t index, size_t least, const Resources& roomy, Cluster& cluster, Notes& notes) {
  const NodePool& pool = cluster.pools[index];
  Resources size = roomy;
  const std::optional<std::int64_t> cores = most_cores(pool);
  if (cores) size["cpu"] = *cores * 1000;
  std::vector<std::string> names;
  for (Node node : nodes_to_suit(pool, cluster, least)) {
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
      pool.origin.name, pool.origin.file, pool.origin.line, abridged(names),
      cores ? fmt::format("the most CPUs that it allows, {}", *cores) : "room for them all")));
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
                .requirements = read_pool_requirements(node_template, object.origin.name),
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
  if (cluster.nodes.empty())
    refuse_nothing_to_check("there are no Nodes, and no pod can use a node of a NodePool", notes);
  if (cluster.groups.empty()) cluster.groups.emplace_back();
}

}  // namespace kr::kube
