#include "kube/objects/scalers/node_pools.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kube/objects/nodes/machine_sizes.hpp"
#include "kube/objects/nodes/node_labels.hpp"
#include "kube/objects/pods/architectures.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/scalers/policy_doubts.hpp"
#include "kube/objects/selectors.hpp"
#include "kube/objects/workloads/schedule.hpp"

namespace kr::kube {
namespace {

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
  std::ranges::move(implied_architectures(requirements), std::back_inserter(requirements));
  return requirements;
}

Millis read_wait(const Field& field, Millis usual) {
  if (!field) return usual;
  return field.text() == "Never" ? kUnbounded : read_go_duration(field);
}

// One that is in force only part of the time just puts a disruption off.
void add_node_budget(const Field& item, NodePool& pool) {
  constexpr std::int64_t kUsualPercent = 10;
  if (item["schedule"]) {
    const Schedule schedule = read_schedule(item["schedule"]);
    if (!schedule.fires || read_go_duration(item["duration"].required()) < schedule.longest_gap) return;
  }
  const std::optional<std::int64_t> count = parse_integer(item["nodes"].text());
  const Amount amount = count ? Amount{*count} : read_share(item["nodes"]).value_or(Amount{kUsualPercent, true});
  std::set<std::string> reasons;
  for (const Field& reason : item["reasons"].items())
    reasons.insert(reason.one_of({"Underutilized", "Empty", "Drifted"}));
  const auto tighten = [&](NodeBudget& budget, const char* reason) {
    std::int64_t& bound = amount.percent ? budget.percent : budget.nodes;
    if (reasons.empty() || reasons.contains(reason)) bound = std::min(bound, amount.value);
  };
  tighten(pool.empty_budget, "Empty");
  tighten(pool.underused_budget, "Underutilized");
}

void read_disruption(const Field& spec, NodePool& pool) {
  constexpr Millis kUsualLifetime = Millis{720} * 3'600'000;
  const Field disruption = spec["disruption"];
  const Field node_template = spec["template"];
  const std::string policy = disruption["consolidationPolicy"].one_of(
      pool.is_v1 ? std::vector<std::string>{"WhenEmpty", "WhenEmptyOrUnderutilized", "Balanced"}
                 : std::vector<std::string>{"WhenEmpty", "WhenUnderutilized"});
  const Millis wait = read_wait(disruption["consolidateAfter"], 0);
  pool.removes_empty =
      wait != kUnbounded && node_template["metadata"]["annotations"]["karpenter.sh/do-not-disrupt"].text() != "true";
  pool.removes_underused = pool.removes_empty && policy != "WhenEmpty";
  pool.consolidate_after = pool.removes_empty ? wait : 0;
  pool.expire_after = read_wait((pool.is_v1 ? node_template["spec"] : disruption)["expireAfter"], kUsualLifetime);
  pool.termination_grace_period = read_wait(node_template["spec"]["terminationGracePeriod"], kUnbounded);
  if (!disruption["budgets"]) add_node_budget({}, pool);
  for (const Field& item : disruption["budgets"].items()) add_node_budget(item, pool);
}

void read_pool_limits(const Field& limits, const Reading& reading, NodePool& pool) {
  for (const Field& limit : limits.members()) {
    const std::string resource(limit.key());
    const std::optional<std::int64_t> amount = parse_quantity(limit.text(), resource == "cpu" ? 3 : 0);
    if (!amount) limit.fail("bad-value", "must be a quantity such as 100 or 400Gi");
    if (resource == "nodes") {
      pool.most_nodes = std::min<std::int64_t>(*amount, kMostNodes);
    } else if (resource == "cpu" || resource == "memory" || resource.find('/') != std::string::npos) {
      pool.limits[resource] = std::min(*amount, kLargestAmount);
    } else {
      reading.doubt(limit.key_span(), limit.path() + " is not modelled");
    }
  }
}

// Karpenter passes over a pool that is not Ready or is being deleted. One with no status is yet to be applied.
void read_pool_status(const Reading& reading, NodePool& pool) {
  const Field& root = reading.object.root;
  if (const Field deletion = root["metadata"]["deletionTimestamp"]) {
    pool.is_ready = false;
    reading.doubt(deletion.key_span(), "it is being deleted, and that its nodes go with it is not modelled");
  }
  for (const Field& condition : root["status"]["conditions"].items()) {
    const std::string type = condition["type"].text();
    const std::string status = condition["status"].text();
    if (type == "Ready" && status != "True") {
      pool.is_ready = false;
      reading.warn(condition.span(), "its condition Ready is not True, so Karpenter launches no node from it");
    } else if (type == "NodeRegistrationHealthy" && status == "False") {
      reading.doubt(condition.span(),
                    "its condition NodeRegistrationHealthy is False, and nodes that never join are not modelled");
    }
  }
}

// Provisioner.Validate passes over such a pod, even if it has another term that would do.
std::string why_it_is_ignored(const PodTemplate& pod) {
  for (const Requirement& demand : demands_of(pod.selector)) {
    if (demand.on_node_name) return "has matchFields, so Karpenter ignores it";
    const bool is_reserved =
        demand.key.starts_with("karpenter.sh/") && demand.key != kPoolLabel && demand.key != kCapacityTypeLabel;
    if (demand.key == kHostnameLabel || is_reserved)
      return fmt::format("selects by the restricted label {}, so Karpenter ignores it", demand.key);
  }
  return {};
}

}  // namespace

void add_node_pool(const Reading& reading, Cluster& cluster) {
  const Object& object = reading.object;
  object.require_name();
  if (reading.survey.has_autoscaler)
    return reading.doubt(object.root.span(), "not modelled, as there is a cluster autoscaler too", {}, Sway::Places);
  const Field spec = object.root["spec"].required();
  const Field node_template = spec["template"].required();
  NodePool pool{.origin = object.origin,
                .is_v1 = object.api_version != "karpenter.sh/v1beta1",
                .requirements = read_pool_requirements(node_template, reading),
                .taints = read_taints(node_template["spec"]["taints"])};
  std::vector<std::string> of_nodes{"nodeClassRef", "requirements", "taints", "terminationGracePeriod"};
  std::vector<std::string> of_disruption{"budgets", "consolidateAfter", "consolidationPolicy"};
  (pool.is_v1 ? of_nodes : of_disruption).emplace_back("expireAfter");
  // Any pool that suits a pod may be picked, which covers their weights.
  doubt_all_but(spec, {"disruption", "limits", "template", "weight"}, Sway::Places, reading);
  doubt_all_but(node_template["spec"], of_nodes, Sway::Places, reading);
  doubt_all_but(spec["disruption"], of_disruption, Sway::Hinders, reading);
  read_pool_status(reading, pool);
  read_disruption(spec, pool);
  read_pool_limits(spec["limits"], reading, pool);
  cluster.pools.push_back(std::move(pool));
}

void doubt_reserved_labels(const Workload& workload, Notes& notes) {
  for (const Requirement& demand : demands_of(workload.pod.selector)) {
    const std::string prefix = '.' + demand.key.substr(0, demand.key.find('/') + 1);
    const auto is_under = [&](const char* domain) { return prefix.ends_with(fmt::format(".{}/", domain)); };
    const bool is_excepted = is_under("node.kubernetes.io") || is_under("node-restriction.kubernetes.io") ||
                             is_under("kops.k8s.io") || can_label({}, demand.key);
    if (is_excepted || !(is_under("kubernetes.io") || is_under("k8s.io"))) continue;
    doubt_one(workload.origin, fmt::format("some releases of Karpenter ignore a pod that selects by {}", demand.key),
              workload.origin, notes);
  }
}

std::string obstacle_to_launch(const NodePool& pool, const PodTemplate& pod) {
  const std::string obstacle = obstacle_to_use(pool, pod);
  return obstacle.empty() ? why_it_is_ignored(pod) : obstacle;
}

std::string obstacle_to_use(const NodePool& pool, const PodTemplate& pod) {
  if (!pool.is_ready) return "finds the pool not Ready";
  if (!pod.node_name.empty()) return "has a nodeName";
  for (const Taint& taint : pool.taints) {
    if (!tolerates(pod, taint)) return "does not tolerate the taint " + taint.key;
  }
  for (const PodTerm* term : terms_of(pod)) {
    if (!can_label(pool, term->topology_key)) return "has the unknown topologyKey " + term->topology_key;
  }
  const auto is_known = [&](const Requirement& demand) { return demand.accepts({}) || can_label(pool, demand.key); };
  const auto unknown = std::ranges::find_if_not(pod.selector.always, is_known);
  if (unknown != pod.selector.always.end()) return "selects the unknown label " + unknown->key;
  const auto all_known = [&](const Term& term) { return std::ranges::all_of(term, is_known); };
  return std::ranges::any_of(pod.selector.alternatives, all_known) ? "" : "has a node affinity for an unknown label";
}

}  // namespace kr::kube
