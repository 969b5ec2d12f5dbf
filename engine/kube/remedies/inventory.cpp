#include "kube/remedies/inventory.hpp"

#include <algorithm>

#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"
#include "kube/objects/workloads/daemons.hpp"

namespace kr::kube {
namespace {

void add_once(std::vector<Origin>& origins, const Origin& origin) {
  const auto is_it = [&](const Origin& other) { return is_same_name(origin, other); };
  if (std::ranges::none_of(origins, is_it)) origins.push_back(origin);
}

template <typename Test>
std::vector<Spot> roots_of(const std::vector<Object>& objects, const Test& is_wanted) {
  std::vector<Spot> found;
  // A file can be both a manifest and an event's.
  std::set<const yaml::Node*> seen;
  for (const Object& each : objects) {
    if (is_wanted(each.origin) && seen.insert(each.root.value().node).second) found.emplace_back(each);
  }
  return found;
}

bool takes_account_of(const PodTemplate& pod, const Workload& other) {
  const auto counts = [&](const PodTerm& term) { return matches(term.selector, other); };
  const auto clashes = [&](const HostPort& port) {
    return std::ranges::any_of(other.pod.host_ports, [&](const HostPort& its) { return port.conflicts_with(its); });
  };
  return std::ranges::any_of(pod.affinity, counts) || std::ranges::any_of(pod.anti_affinity, counts) ||
         std::ranges::any_of(pod.spread, counts, &Spread::term) || std::ranges::any_of(pod.host_ports, clashes);
}

}  // namespace

Inventory::Inventory(Cluster cluster, std::vector<Object> objects)
    : cluster_(std::move(cluster)), objects_(std::move(objects)) {
  std::vector<std::int64_t> most;
  for (size_t index = 0; index < cluster_.workloads.size(); ++index) most.push_back(most_on_one_node(cluster_, index));
  for (const Node& node : cluster_.nodes) {
    std::map<std::string, std::vector<size_t>> rivalries;
    Resources left = node.allocatable;
    for (const auto& [resource, amount] : daemon_requests(cluster_.daemons, node)) left[resource] -= amount;
    for (size_t index = 0; index < cluster_.workloads.size(); ++index) {
      const Workload& workload = cluster_.workloads[index];
      if (!can_reach(workload, node)) continue;
      for (const auto& [resource, amount] : workload.pod.requests) {
        if (amount == 0) continue;
        rivalries[resource].push_back(index);
        std::int64_t& rest = left[resource];
        rest = rest < 0 || most[index] > rest / amount ? -1 : rest - most[index] * amount;
      }
    }
    for (auto& [resource, rivalry] : rivalries) {
      if (left[resource] < 0) rivalries_.insert(std::move(rivalry));
    }
  }
}

std::vector<Spot> Inventory::versions(const Origin& object) const {
  return roots_of(objects_, [&](const Origin& each) { return is_same_name(each, object); });
}

std::vector<Spot> Inventory::of_kind(std::string_view kind) const {
  return roots_of(objects_, [&](const Origin& each) { return each.kind == kind; });
}

std::vector<const Workload*> Inventory::workloads(const Origin& object) const {
  std::vector<const Workload*> found;
  for (const Workload& workload : cluster_.workloads) {
    if (is_same_name(workload.origin, object)) found.push_back(&workload);
  }
  return found;
}

PodTemplate Inventory::pod(const Spot& pod_template) const {
  Notes already_made;
  return read_pod_template(pod_template.field(), {pod_template.object(), cluster_.kubernetes, already_made});
}

std::vector<Origin> Inventory::budgets_over(const Origin& workload) const {
  std::vector<Origin> found;
  for (const Workload* own : workloads(workload)) {
    for (const DisruptionBudget& budget : cluster_.budgets) {
      if (matches(budget.selector, *own)) add_once(found, budget.origin);
    }
  }
  return found;
}

std::vector<Origin> Inventory::workloads_under(const Origin& budget) const {
  std::vector<Origin> found;
  for (const DisruptionBudget& version : cluster_.budgets) {
    if (!is_same_name(version.origin, budget)) continue;
    for (const Workload& workload : cluster_.workloads) {
      if (matches(version.selector, workload)) add_once(found, workload.origin);
    }
  }
  return found;
}

std::vector<Origin> Inventory::neighbours(const Origin& workload) const {
  std::vector<Origin> found;
  for (const Workload* own : workloads(workload)) {
    for (const Workload& other : cluster_.workloads) {
      if (is_same_name(other.origin, workload)) continue;
      if (takes_account_of(own->pod, other) || takes_account_of(other.pod, *own)) add_once(found, other.origin);
    }
  }
  return found;
}

std::vector<Origin> Inventory::rivals(const Origin& workload) const {
  const auto is_it = [&](size_t index) { return is_same_name(cluster_.workloads[index].origin, workload); };
  std::vector<Origin> found;
  for (const std::vector<size_t>& rivalry : rivalries_) {
    if (std::ranges::none_of(rivalry, is_it)) continue;
    for (const size_t index : rivalry) {
      if (!is_it(index)) add_once(found, cluster_.workloads[index].origin);
    }
  }
  return found;
}

std::vector<const Node*> Inventory::nodes_for(const PodTemplate& pod) const {
  std::vector<const Node*> found;
  for (const Node& node : cluster_.nodes) {
    if (node.spare) continue;
    if (pod.node_name.empty() ? pod.selector.selects(node.name, node.labels) : pod.node_name == node.name) {
      found.push_back(&node);
    }
  }
  return found;
}

std::vector<Taint> Inventory::taints_of(const Node& node) const {
  std::vector<Taint> taints = node.taints;
  for (const ClusterEvent& event : cluster_.events) {
    if (event.taint && (event.node_name.empty() || event.node_name == node.name)) taints.push_back(*event.taint);
  }
  std::erase_if(taints, [](const Taint& taint) { return taint.effect == "PreferNoSchedule"; });
  return taints;
}

std::vector<Taint> Inventory::taints_against(const PodTemplate& pod, const Node& node, const Origin& owner) const {
  // NoSchedule is for the scheduler, which a pod with a nodeName never meets. A DaemonSet looks at it itself.
  const bool skips_scheduler = !pod.node_name.empty() && owner.kind != "DaemonSet";
  std::vector<Taint> taints = taints_of(node);
  std::erase_if(taints, [&](const Taint& taint) {
    return tolerates(pod, taint) || (skips_scheduler && taint.effect == "NoSchedule");
  });
  return taints;
}

std::vector<Spot> Inventory::spots_of(const Node& node, const std::vector<Taint>& taints) const {
  std::vector<Spot> spots;
  for (const Spot& version : versions(node.origin)) {
    for (const Spot& item : version["spec"]["taints"].items()) {
      const Taint taint{item["key"]->text(), item["value"]->text(), item["effect"]->text()};
      if (std::ranges::find(taints, taint) != taints.end()) spots.push_back(item);
    }
  }
  return spots;
}

Spot pod_template_in(const Spot& object) {
  const std::string& kind = object.object().origin.kind;
  if (kind == "Pod") return object;
  return (kind == "CronJob" ? job_spec_in(object) : object["spec"])["template"];
}

Spot job_spec_in(const Spot& object) {
  return object.object().origin.kind == "Job" ? object["spec"] : object["spec"]["jobTemplate"]["spec"];
}

Spot conduct_annotation(const Spot& object, const char* key) {
  for (const Spot& holder : {object, object["spec"]["jobTemplate"]}) {
    if (Spot annotation = holder["metadata"]["annotations"][key]) return annotation;
  }
  return pod_template_in(object)["metadata"]["annotations"][key];
}

std::vector<Spot> containers_in(const Spot& pod_spec) {
  std::vector<Spot> containers = pod_spec["containers"].items();
  std::ranges::copy(pod_spec["initContainers"].items(), std::back_inserter(containers));
  return containers;
}

}  // namespace kr::kube
