#include "kube/objects/slots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/workloads/template_annotation.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

std::int64_t runs_at_once(const Job& job) { return std::min(job.parallelism, job.completions); }

// One more than it wants: a replacement starts while the old pod is still terminating.
std::int64_t job_slots(const Cluster& cluster, const Job& job) {
  if (cluster.pods_per_job > 0) return static_cast<std::int64_t>(cluster.pods_per_job);
  return runs_at_once(job) + 1;
}

// A controller that is unsure whether it made a pod makes another.
bool may_duplicate(const Cluster& cluster) {
  return allowed_fault(cluster, "api-error") != nullptr || allowed_fault(cluster, "controller-restart") != nullptr;
}

// Whether events can take pods away from this template and then ask for them again.
bool shrinks_and_grows(const App& app, size_t workload) {
  std::set<std::int64_t> sizes;
  std::optional<size_t> current = app.workload;
  bool was_current = current == workload;
  for (const Change& change : app.changes) {
    if (change.deletes || change.replicas) sizes.insert(change.deletes ? 0 : *change.replicas);
    if (change.workload == workload && current != workload && was_current) return true;
    if (change.workload) current = change.workload;
    was_current = was_current || current == workload;
  }
  return (app.hpa && !sizes.empty()) || sizes.size() > 2 || (sizes.size() == 2 && *sizes.begin() < app.replicas);
}

// Its new pods then come while the old ones terminate.
bool is_made_again(const App& app) {
  return std::any_of(std::ranges::find_if(app.changes, &Change::deletes), app.changes.end(),
                     [](const Change& change) { return change.workload.has_value(); });
}

bool may_be_preempted(const Cluster& cluster, const Workload& workload) {
  return has_given_nodes(cluster) && std::ranges::any_of(cluster.workloads, [&](const Workload& other) {
           return other.pod.priority > workload.pod.priority && other.pod.preempts && !other.pod.requests.empty();
         });
}

// Whether any number of its pods can be removed from nodes that stay in use.
bool is_replaced_in_place(const Cluster& cluster, size_t index) {
  const Workload& workload = cluster.workloads[index];
  const auto evicts = [&](const Node& node) {
    return !node.lost && drives_out(node, workload.pod) && can_reach(workload, node);
  };
  const bool shuts_down = cluster.kubelet && allowed_fault(cluster, "node-reboot") != nullptr;
  if (allowed_fault(cluster, "node-pressure") != nullptr) return true;
  return cluster.autoscaler || cluster.overloads || !cluster.pools.empty() ||
         std::ranges::any_of(cluster.events, &ClusterEvent::rolls) || may_be_preempted(cluster, workload) ||
         shuts_down || !workload.pod.node_name.empty() || std::ranges::any_of(cluster.nodes, evicts) ||
         shrinks_and_grows(*app_of(cluster, workload), index);
}

// How many nodes its pods can be driven from.
std::int64_t nodes_emptied(const Cluster& cluster, const Workload& workload) {
  std::int64_t count = std::ranges::count_if(cluster.events, [&](const ClusterEvent& event) {
    return concerns_nodes(event) && (!event.taint || is_evicted_by(workload.pod, *event.taint));
  });
  count += node_failures(cluster, std::ssize(cluster.nodes));
  return count + std::ranges::count_if(cluster.nodes, [&](const Node& node) {
           return node.lost && std::ranges::count(workload.present, node.name, &PresentPod::node_name) > 0;
         });
}

// For a template of a Deployment or a ReplicaSet, which may lose the pods on `emptied` nodes.
std::int64_t replica_slots(const Cluster& cluster, size_t index, const Template& of_app, std::int64_t emptied) {
  const Workload& workload = cluster.workloads[index];
  const std::int64_t terminating = std::ranges::count_if(workload.present, &PresentPod::terminating);
  const std::int64_t deleted = std::ranges::count_if(
      workload.present, [](const PresentPod& pod) { return !pod.terminating && !pod.deleted_by.empty(); });
  const std::int64_t wanted = std::max(
      {most_replicas(cluster.apps[of_app.app]), of_app.starting_replicas, std::ssize(workload.present) - terminating});
  const std::optional<Descheduler>& descheduler = cluster.descheduler;
  const std::int64_t descheduled = !descheduler ? 0
                                                : std::min(descheduler->most_in_a_run.value_or(wanted),
                                                           descheduler->most_from_a_namespace.value_or(wanted));
  const std::int64_t replaced =
      is_replaced_in_place(cluster, index) ? wanted : emptied * wanted + deleted + descheduled;
  return wanted + terminating + std::min(replaced, wanted) + (may_duplicate(cluster) ? 1 : 0);
}

std::int64_t slots_with(const Cluster& cluster, size_t index, std::int64_t emptied) {
  const Workload& workload = cluster.workloads[index];
  std::int64_t count = 1;
  if (workload.job) {
    count = job_slots(cluster, *workload.job);
  } else if (is_daemon_set(cluster, workload)) {
    count = std::ranges::count_if(cluster.nodes, [&](const Node& node) { return can_reach(workload, node); }) *
                (is_made_again(*app_of(cluster, workload)) ? 2 : 1) +
            (may_duplicate(cluster) ? 1 : 0);
  } else if (workload.of_app && cluster.apps[workload.of_app->app].kind == AppKind::StatefulSet) {
    const std::int64_t replicas = most_replicas(cluster.apps[workload.of_app->app]);
    count = replicas +
            std::ranges::count_if(workload.present, [&](const PresentPod& pod) { return pod.ordinal >= replicas; });
  } else if (workload.of_app) {
    count = replica_slots(cluster, index, *workload.of_app, emptied);
  }
  return std::max({count, std::ssize(workload.present), std::int64_t{1}}) + workload.spare_slots;
}

// Several copies of a template are lettered, as Jobs are.
std::string bare_pod_name(const Cluster& cluster, size_t index) {
  const Workload& workload = cluster.workloads[index];
  const auto is_a_copy = [&](const Workload& other) {
    return other.is_template && is_same_name(other.origin, workload.origin);
  };
  if (!workload.is_template || std::ranges::count_if(cluster.workloads, is_a_copy) == 1) return workload.origin.name;
  const size_t first = std::ranges::find_if(cluster.workloads, is_a_copy) - cluster.workloads.begin();
  return with_suffix(workload.origin.name, letters(index - first));
}

std::string slot_name(const Cluster& cluster, size_t index, std::int64_t number) {
  const Workload& workload = cluster.workloads[index];
  if (workload.job) return with_suffix(workload.owner_name, std::to_string(number));
  if (!workload.of_app) return bare_pod_name(cluster, index);
  const App& app = cluster.apps[workload.of_app->app];
  const std::vector<size_t> templates = templates_of(cluster, workload.of_app->app);
  number += app.first_ordinal;
  const auto version = std::ranges::find(templates, index) - templates.begin() + 1;
  if (version == 1) return with_suffix(app.origin.name, std::to_string(number));
  return with_suffix(app.origin.name, app.kind == AppKind::StatefulSet ? fmt::format("{}-v{}", number, version)
                                                                       : fmt::format("v{}-{}", version, number));
}

void add_slots(const Cluster& cluster, size_t index, std::vector<PodSlot>& slots) {
  const Workload& workload = cluster.workloads[index];
  const App* app = app_of(cluster, workload);
  const bool has_ordinals = app != nullptr && app->kind == AppKind::StatefulSet;
  const size_t end = slots.size() + slot_count(cluster, index);
  for (const PresentPod& pod : workload.present)
    slots.push_back({pod.name, index, has_ordinals ? pod.ordinal : 0, pod});
  for (std::int64_t number = 0; slots.size() < end; ++number) {
    if (has_ordinals && std::ranges::count(workload.present, number, &PresentPod::ordinal) > 0) continue;
    slots.push_back({slot_name(cluster, index, number), index, has_ordinals ? number : 0});
  }
}

// The namespace settles most clashes. A Pod named like a Job's slot, or a shared generateName, needs a number.
void make_names_distinct(std::vector<PodSlot>& slots, const std::vector<Workload>& workloads) {
  std::map<std::string, std::set<std::string>> namespaces;
  for (const PodSlot& slot : slots) namespaces[slot.name].insert(workloads[slot.workload].origin.name_space);
  std::set<size_t> clashing;
  for (const PodSlot& slot : slots) {
    if (namespaces[slot.name].size() > 1) clashing.insert(slot.workload);
  }
  std::map<std::string, int> uses;
  for (PodSlot& slot : slots) {
    if (clashing.contains(slot.workload)) slot.name.insert(0, workloads[slot.workload].origin.name_space + "/");
    if (const int use = ++uses[slot.name]; use > 1) slot.name += fmt::format("#{}", use);
  }
}

}  // namespace

std::int64_t slot_count(const Cluster& cluster, size_t workload) {
  return slots_with(cluster, workload, nodes_emptied(cluster, cluster.workloads[workload]));
}

std::int64_t most_on_one_node(const Cluster& cluster, size_t workload) {
  if (!is_daemon_set(cluster, cluster.workloads[workload])) return slot_count(cluster, workload);
  const bool terminates = std::ranges::any_of(cluster.workloads[workload].present, &PresentPod::terminating);
  return may_duplicate(cluster) || terminates ? 2 : 1;
}

std::int64_t lasting_pods(const Cluster& cluster, size_t workload) {
  const Workload& asked = cluster.workloads[workload];
  if (asked.job) return std::min(runs_at_once(*asked.job), job_slots(cluster, *asked.job));
  if (!asked.of_app) return 1;
  const std::int64_t replicas = is_daemon_set(cluster, asked) ? 1 : most_replicas(cluster.apps[asked.of_app->app]);
  const std::vector<size_t> templates = templates_of(cluster, asked.of_app->app);
  std::int64_t surge = 0;
  for (const size_t index : templates) {
    const std::optional<Template>& of_app = cluster.workloads[index].of_app;
    if (of_app && templates.size() > 1) surge = std::max(surge, surge_of(*of_app, replicas));
  }
  return replicas + std::min(surge, replicas);
}

std::string object_name_of(const PodSlot& slot, const Cluster& cluster) {
  const App* app = app_of(cluster, cluster.workloads[slot.workload]);
  if (app == nullptr || app->kind != AppKind::StatefulSet) return slot.name.substr(slot.name.find('/') + 1);
  return with_suffix(app->origin.name, std::to_string(app->first_ordinal + slot.ordinal));
}

void check_pod_count(const Cluster& cluster) {
  std::uint64_t total = 0;
  for (size_t index = 0; index < cluster.workloads.size(); ++index) total += slot_count(cluster, index);
  if (total > kMostPods) {
    refuse("too-many-pods",
           fmt::format("with their replacements, these workloads have {} pods, and the limit is {}", total, kMostPods),
           {}, "check fewer workloads at a time, or fewer replicas with --set max_replicas=N");
  }
}

std::vector<PodSlot> pod_slots(const Cluster& cluster) {
  check_pod_count(cluster);
  std::vector<PodSlot> slots;
  for (size_t index = 0; index < cluster.workloads.size(); ++index) add_slots(cluster, index, slots);
  make_names_distinct(slots, cluster.workloads);
  return slots;
}

bool add_slots_for(const std::vector<size_t>& workloads, Cluster& cluster) {
  bool has_added = false;
  for (const size_t index : workloads) {
    Workload& workload = cluster.workloads[index];
    const App* app = app_of(cluster, workload);
    if (workload.job ? cluster.pods_per_job > 0 : app == nullptr || app->kind == AppKind::StatefulSet) continue;
    workload.spare_slots = std::max<std::int64_t>(2 * workload.spare_slots, 1);
    has_added = true;
  }
  cluster.pods = pod_slots(cluster);
  return has_added;
}

void warn_of_wide_jobs(const Cluster& cluster, Notes& notes) {
  for (const Workload& workload : cluster.workloads) {
    if (!workload.job) continue;
    const std::int64_t wanted = runs_at_once(*workload.job);
    const std::int64_t followed = job_slots(cluster, *workload.job);
    if (followed >= wanted) continue;
    const std::string warning = printable(fmt::format(
        "{} {} runs {} pods at once, and only {} are followed; to follow them all, use --set pods_per_job={}",
        workload.origin.kind, workload.origin.name, wanted, followed, wanted));
    if (std::ranges::count(notes.warnings, warning) == 0) notes.warnings.push_back(warning);
  }
}

}  // namespace kr::kube
