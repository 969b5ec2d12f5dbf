#include "kube/inputs.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "kube/workloads.hpp"

namespace kr::kube {
namespace {

using Record = Data::Record;

Data number(size_t value) { return {static_cast<std::int64_t>(value)}; }

template <typename Number>
Data number_or_none(const std::optional<Number>& value) {
  return value ? Data{static_cast<std::int64_t>(*value)} : Data{};
}

template <typename Range, typename Convert>
Data list_of(const Range& range, Convert convert) {
  Data::List list;
  list.reserve(range.size());
  for (const auto& element : range) list.push_back(convert(element));
  return {std::move(list)};
}

// The library knows the first two by position.
std::vector<std::string> resource_names(const Cluster& cluster) {
  std::vector<std::string> names{"cpu", "memory", "pods"};
  std::set<std::string> others;
  for (const Workload& workload : cluster.workloads) {
    for (const auto& [name, amount] : workload.pod.requests) others.insert(name);
  }
  for (const std::string& name : names) others.erase(name);
  names.insert(names.end(), others.begin(), others.end());
  return names;
}

Data resources_data(const Resources& resources, const std::vector<std::string>& names) {
  return list_of(names, [&](const std::string& name) { return Data{amount_of(resources, name)}; });
}

Data label_data(const Labels::value_type& label) { return {Record{{"key", {label.first}}, {"value", {label.second}}}}; }

Data taint_data(const Taint& taint) {
  return {Record{{"key", {taint.key}}, {"value", {taint.value}}, {"effect", {taint.effect}}}};
}

Data toleration_data(const Toleration& toleration) {
  return {Record{{"key", {toleration.key}},
                 {"any_value", {toleration.any_value}},
                 {"value", {toleration.value}},
                 {"effect", toleration.effect.empty() ? Data{} : Data{toleration.effect}},
                 {"period", {toleration.period}}}};
}

Data node_data(const Node& node, const Cluster& cluster, const std::vector<std::string>& resources) {
  return {Record{{"name", {node.name}},
                 {"origin", {node.origin}},
                 {"labels", list_of(node.labels, label_data)},
                 {"taints", list_of(node.taints, taint_data)},
                 {"cordoned", {node.cordoned}},
                 {"allocatable", resources_data(node.allocatable, resources)},
                 {"daemon_requests", resources_data(daemon_requests(cluster.daemons, node), resources)},
                 {"spare", {node.spare}},
                 {"group", number(node.group)},
                 {"scale_down_disabled", {node.scale_down_disabled}}}};
}

Data group_data(const Group& group) {
  return {Record{{"name", {group.name}},
                 {"declared", {group.declared}},
                 {"min_size", {group.min_size}},
                 {"max_size", {group.max_size}}}};
}

Data response_set(const std::set<Response>& possible) {
  return list_of(std::array{Response::Count, Response::Ignore, Response::FailJob},
                 [&](Response response) { return Data{possible.contains(response)}; });
}

Data responses_data(const Responses& responses) {
  return list_of(std::array{responses.plain, responses.crashed, responses.disrupted, responses.both}, response_set);
}

Data job_data(const Job& job) {
  return {Record{{"parallelism", {job.parallelism}},
                 {"completions", {job.completions}},
                 {"work_queue", {job.work_queue}},
                 {"backoff_limit", {job.backoff_limit}},
                 {"replaces_only_failed", {job.replaces_only_failed}},
                 {"active_deadline", {job.active_deadline}},
                 {"has_failure_policy", {job.has_failure_policy}},
                 {"responses", responses_data(job.responses)},
                 {"cron_job", number_or_none(job.cron_job)},
                 {"revision", number(job.revision)},
                 {"slot", number(job.slot)}}};
}

Data revision_data(const CronRevision& revision) {
  return {Record{{"applied_by", number_or_none(revision.applied_by)},
                 {"concurrency", {revision.concurrency}},
                 {"suspended", {revision.suspended}},
                 {"shortest_gap", {revision.shortest_gap}},
                 {"longest_gap", {revision.longest_gap}},
                 {"starting_deadline", {revision.starting_deadline}}}};
}

Data cron_job_data(const CronJob& cron_job) {
  return {Record{{"name", {cron_job.origin.name}},
                 {"origin", {cron_job.origin}},
                 {"revisions", list_of(cron_job.revisions, revision_data)}}};
}

Data event_data(const ClusterEvent& event) { return {Record{{"name", {event.name}}}}; }

Data fault_data(const Fault& fault) {
  return {Record{{"allowed", {fault.allowed}}, {"most", number_or_none(fault.most)}}};
}

// A type cannot be empty, so an entry with no name fills the place.
template <typename Entry>
std::vector<Entry> at_least_one(std::vector<Entry> entries) {
  if (entries.empty()) entries.emplace_back();
  return entries;
}

Data workload_data(const Workload& workload, const Cluster& cluster, const std::vector<std::string>& resources) {
  const PodTemplate& pod = workload.pod;
  const auto selects = [&](const Node& node) { return Data{pod.selector.selects(node.name, node.labels)}; };
  const auto named_node = std::ranges::find(cluster.nodes, pod.node_name, &Node::name);
  const bool memory_is_local = cluster.autoscaler && cluster.autoscaler->release < release(1, 27);
  return {Record{{"kind", {workload.origin.kind}},
                 {"name", {workload.origin.name}},
                 {"namespace", {workload.origin.name_space}},
                 {"origin", {workload.origin}},
                 {"job", workload.job ? job_data(*workload.job) : Data{}},
                 {"owner_kind", {workload.owner_kind}},
                 {"owner_name", {workload.owner_name}},
                 {"applied_by", number_or_none(workload.applied_by)},
                 {"labels", list_of(pod.labels, label_data)},
                 {"tolerations", list_of(pod.tolerations, toleration_data)},
                 {"requests", resources_data(pod.requests, resources)},
                 {"selects", list_of(cluster.nodes, selects)},
                 {"node_name", pod.node_name.empty() ? Data{} : Data{std::int64_t{named_node - cluster.nodes.begin()}}},
                 {"priority", {pod.priority}},
                 {"grace_period", {pod.grace_period}},
                 {"restart_policy", {pod.restart_policy}},
                 {"active_deadline", {pod.active_deadline}},
                 {"image", {workload.missing_image.value_or(pod.images.empty() ? "" : pod.images.front())}},
                 {"image_missing", {workload.missing_image.has_value()}},
                 {"always_pulls", {pod.always_pulls}},
                 {"already_running", {workload.already_running}},
                 {"safe_to_evict", pod.safe_to_evict ? Data{*pod.safe_to_evict} : Data{}},
                 {"local_storage", {pod.disk_volume || (pod.memory_volume && memory_is_local)}}}};
}

Data pod_data(const PodSlot& slot) { return {Record{{"name", {slot.name}}, {"workload", number(slot.workload)}}}; }

}  // namespace

Inputs model_inputs(const Cluster& cluster) {
  size_t most_labels = 1;
  size_t most_taints = 1;
  size_t most_tolerations = 1;
  for (const Node& node : cluster.nodes) {
    most_labels = std::max(most_labels, node.labels.size());
    most_taints = std::max(most_taints, node.taints.size());
  }
  for (const Workload& workload : cluster.workloads) {
    most_labels = std::max(most_labels, workload.pod.labels.size());
    most_tolerations = std::max(most_tolerations, workload.pod.tolerations.size());
  }
  size_t most_revisions = 1;
  for (const CronJob& cron_job : cluster.cron_jobs)
    most_revisions = std::max(most_revisions, cron_job.revisions.size());
  const std::vector<CronJob> cron_jobs = at_least_one(cluster.cron_jobs);
  const std::vector<ClusterEvent> events = at_least_one(cluster.events);
  const std::vector<std::string> resources = resource_names(cluster);
  return {{"kubernetes_release", {cluster.kubernetes}},
          {"has_autoscaler", {cluster.autoscaler.has_value()}},
          {"autoscaler_release", {cluster.autoscaler ? cluster.autoscaler->release : kDefaultRelease}},
          {"node_slots", number(cluster.nodes.size())},
          {"pod_slots", number(cluster.pods.size())},
          {"workload_count", number(cluster.workloads.size())},
          {"group_count", number(cluster.groups.size())},
          {"resource_count", number(resources.size())},
          {"app_count", number(1)},
          {"budget_count", number(1)},
          {"custom_count", number(1)},
          {"topology_count", number(1)},
          {"most_terms", number(1)},
          {"apps", {}},
          {"budgets", {}},
          {"customs", {}},
          {"topologies", {}},
          {"cron_job_count", number(cron_jobs.size())},
          {"event_count", number(events.size())},
          {"most_labels", number(most_labels)},
          {"most_taints", number(most_taints)},
          {"most_tolerations", number(most_tolerations)},
          {"most_revisions", number(most_revisions)},
          {"nodes", list_of(cluster.nodes, [&](const Node& node) { return node_data(node, cluster, resources); })},
          {"groups", list_of(cluster.groups, group_data)},
          {"workloads", list_of(cluster.workloads,
                                [&](const Workload& workload) { return workload_data(workload, cluster, resources); })},
          {"pods", list_of(cluster.pods, pod_data)},
          {"cron_jobs", list_of(cron_jobs, cron_job_data)},
          {"events", list_of(events, event_data)},
          {"faults", list_of(cluster.faults, fault_data)}};
}

}  // namespace kr::kube
