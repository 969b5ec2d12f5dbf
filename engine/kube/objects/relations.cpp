#include "kube/objects/relations.hpp"

#include <algorithm>

#include "kube/objects/nodes/pressure.hpp"

namespace kr::kube {
namespace {

bool may_be_lifted(const Taint& taint) {
  return taint.key.starts_with("node.kubernetes.io/") || taint.key == "ToBeDeletedByClusterAutoscaler";
}

}  // namespace

const App* app_of(const Cluster& cluster, const Workload& workload) {
  return workload.of_app ? &cluster.apps[workload.of_app->app] : nullptr;
}

bool is_daemon_set(const Cluster& cluster, const Workload& workload) {
  const App* app = app_of(cluster, workload);
  return app != nullptr && app->kind == AppKind::DaemonSet;
}

bool has_daemon_set(const Cluster& cluster) {
  return std::ranges::count(cluster.apps, AppKind::DaemonSet, &App::kind) > 0;
}

std::vector<size_t> templates_of(const Cluster& cluster, size_t app) {
  std::vector<size_t> found;
  for (size_t index = 0; index < cluster.workloads.size(); ++index) {
    const std::optional<Template>& of_app = cluster.workloads[index].of_app;
    if (of_app && of_app->app == app) found.push_back(index);
  }
  return found;
}

std::int64_t most_replicas(const App& app) {
  std::int64_t most = std::max(app.replicas, app.hpa ? app.hpa->max_replicas : 0);
  for (const Change& change : app.changes) most = std::max(most, change.replicas.value_or(0));
  return most + app.spare_replicas;
}

std::int64_t fewest_replicas(const App& app) { return std::max(app.replicas, app.hpa ? app.hpa->min_replicas : 0); }

std::int64_t rounded_up(const Amount& amount, std::int64_t replicas) {
  return amount.percent ? (amount.value * replicas + 99) / 100 : amount.value;
}

std::int64_t surge_of(const Template& rollout, std::int64_t replicas) {
  return rollout.strategy == Strategy::RollingUpdate ? rounded_up(rollout.max_surge, replicas) : 0;
}

std::int64_t unavailable_of(const Template& rollout, std::int64_t replicas) {
  if (rollout.strategy != Strategy::RollingUpdate) return 0;
  const Amount& amount = rollout.max_unavailable;
  const std::int64_t count = amount.percent ? amount.value * replicas / 100 : amount.value;
  return count == 0 && surge_of(rollout, replicas) == 0 ? 1 : count;
}

bool is_broken(const Workload& workload) {
  const PodTemplate& pod = workload.pod;
  return workload.never_ready || workload.missing_image || !pod.refusal.empty() || !pod.start_obstacle.empty() ||
         pod.conduct.probes.soonest_kill < pod.conduct.ready_after || pod.conduct.ready_when == ReadyWhen::Leader;
}

bool matches(const LabelSelector& selector, const Workload& workload) {
  return selector.selects(workload.origin.name_space, workload.pod.labels);
}

bool matches_any_pod(const LabelSelector& selector, const Workload& workload) {
  if (selector.namespaces && !selector.namespaces->contains(workload.origin.name_space)) return false;
  return matches(selector, workload) || std::ranges::any_of(workload.present, [&](const PresentPod& pod) {
           return pod.own_labels && selector.selects(workload.origin.name_space, *pod.own_labels);
         });
}

std::vector<const PodTerm*> terms_of(const PodTemplate& pod) {
  std::vector<const PodTerm*> terms;
  terms.reserve(pod.affinity.size() + pod.anti_affinity.size() + pod.spread.size());
  for (const PodTerm& term : pod.affinity) terms.push_back(&term);
  for (const PodTerm& term : pod.anti_affinity) terms.push_back(&term);
  for (const Spread& spread : pod.spread) terms.push_back(&spread.term);
  return terms;
}

std::set<std::string> topology_keys(const Cluster& cluster) {
  std::set<std::string> keys;
  for (const Workload& workload : cluster.workloads) {
    for (const PodTerm* term : terms_of(workload.pod)) keys.insert(term->topology_key);
  }
  return keys;
}

bool ports_clash(const PodTemplate& a, const PodTemplate& b) {
  return std::ranges::any_of(a.host_ports, [&](const HostPort& port) {
    return std::ranges::any_of(b.host_ports, [&](const HostPort& other) { return port.conflicts_with(other); });
  });
}

std::set<std::string> keys_kept_apart(const Workload& a, const Workload& b) {
  std::set<std::string> keys;
  for (const PodTerm& term : a.pod.anti_affinity) {
    if (matches(term.selector, b)) keys.insert(term.topology_key);
  }
  for (const PodTerm& term : b.pod.anti_affinity) {
    if (matches(term.selector, a)) keys.insert(term.topology_key);
  }
  if (ports_clash(a.pod, b.pod)) keys.insert(kHostnameLabel);
  return keys;
}

bool tolerates(const PodTemplate& pod, const Taint& taint) {
  return taint.effect == "PreferNoSchedule" ||
         std::ranges::any_of(pod.tolerations, [&](const Toleration& given) { return given.tolerates(taint); });
}

bool can_reach(const Workload& workload, const Node& node) {
  const PodTemplate& pod = workload.pod;
  if (std::ranges::count(workload.present, node.name, &PresentPod::node_name) > 0) return true;
  if (!pod.node_name.empty()) return pod.node_name == node.name;
  return pod.selector.selects(node.name, node.labels) && std::ranges::all_of(node.taints, [&](const Taint& taint) {
           return may_be_lifted(taint) || tolerates(pod, taint);
         });
}

bool is_open_to(const Workload& workload, const Node& node) {
  const PodTemplate& pod = workload.pod;
  if (!pod.node_name.empty()) return pod.node_name == node.name;
  return !node.lost && pod.selector.selects(node.name, node.labels) &&
         (!node.cordoned || tolerates(pod, {"node.kubernetes.io/unschedulable", "", "NoSchedule"})) &&
         std::ranges::all_of(node.taints, [&](const Taint& taint) { return tolerates(pod, taint); });
}

const Fault* allowed_fault(const Cluster& cluster, std::string_view name) {
  const auto found = std::ranges::find(cluster.faults, name, &Fault::name);
  return found != cluster.faults.end() && found->allowed ? &*found : nullptr;
}

bool concerns_nodes(const ClusterEvent& event) { return event.kind == EventKind::Drains || !event.node_name.empty(); }

bool is_named_by_an_event(const Cluster& cluster, const std::string& node_name) {
  return !node_name.empty() && std::ranges::count(cluster.events, node_name, &ClusterEvent::node_name) > 0;
}

std::int64_t node_failures(const Cluster& cluster, std::int64_t if_endless) {
  std::int64_t count = 0;
  for (const char* name : {"node-loss", "node-outage", "zone-loss"}) {
    if (const Fault* fault = allowed_fault(cluster, name)) count += fault->most.value_or(if_endless);
  }
  return count;
}

std::int64_t nodes_taken(const Cluster& cluster) {
  std::set<std::string> named;
  std::int64_t others = 0;
  for (const ClusterEvent& event : cluster.events) {
    if (!concerns_nodes(event) || (event.taint && event.taint->effect == "PreferNoSchedule")) continue;
    if (event.node_name.empty()) {
      ++others;
    } else {
      named.insert(event.node_name);
    }
  }
  return others + node_failures(cluster, 1) + std::ssize(named);
}

bool is_evicted_by(const PodTemplate& pod, const Taint& taint) {
  const auto first =
      std::ranges::find_if(pod.tolerations, [&](const Toleration& each) { return each.tolerates(taint); });
  return taint.effect == "NoExecute" && (first == pod.tolerations.end() || first->period != kUnbounded);
}

bool drives_out(const Node& node, const PodTemplate& pod) {
  return node.lost || runs_into_pressure(pod, node) ||
         std::ranges::any_of(node.taints, [&](const Taint& taint) { return is_evicted_by(pod, taint); });
}

bool has_controller_over_all(const Cluster& cluster) {
  return cluster.autoscaler || cluster.descheduler || cluster.overloads || !cluster.pools.empty();
}

}  // namespace kr::kube
