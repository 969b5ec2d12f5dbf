#include "kube/inputs.hpp"

#include <algorithm>
#include <set>

#include "kube/workloads.hpp"

namespace kr::kube {
namespace {

using Record = Data::Record;

Data number(size_t value) { return {static_cast<std::int64_t>(value)}; }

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

Data job_data(const Job& job) {
  return {Record{{"parallelism", {job.parallelism}},
                 {"completions", {job.completions}},
                 {"work_queue", {job.work_queue}},
                 {"backoff_limit", {job.backoff_limit}},
                 {"replaces_only_failed", {job.replaces_only_failed}}}};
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
                 {"labels", list_of(pod.labels, label_data)},
                 {"tolerations", list_of(pod.tolerations, toleration_data)},
                 {"requests", resources_data(pod.requests, resources)},
                 {"selects", list_of(cluster.nodes, selects)},
                 {"node_name", pod.node_name.empty() ? Data{} : Data{std::int64_t{named_node - cluster.nodes.begin()}}},
                 {"priority", {pod.priority}},
                 {"grace_period", {pod.grace_period}},
                 {"runs_to_completion", {pod.runs_to_completion}},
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
  const std::vector<std::string> resources = resource_names(cluster);
  return {{"kubernetes_release", {cluster.kubernetes}},
          {"has_autoscaler", {cluster.autoscaler.has_value()}},
          {"autoscaler_release", {cluster.autoscaler ? cluster.autoscaler->release : kDefaultRelease}},
          {"node_slots", number(cluster.nodes.size())},
          {"pod_slots", number(cluster.pods.size())},
          {"workload_count", number(cluster.workloads.size())},
          {"group_count", number(cluster.groups.size())},
          {"resource_count", number(resources.size())},
          {"most_labels", number(most_labels)},
          {"most_taints", number(most_taints)},
          {"most_tolerations", number(most_tolerations)},
          {"nodes", list_of(cluster.nodes, [&](const Node& node) { return node_data(node, cluster, resources); })},
          {"groups", list_of(cluster.groups, group_data)},
          {"workloads", list_of(cluster.workloads,
                                [&](const Workload& workload) { return workload_data(workload, cluster, resources); })},
          {"pods", list_of(cluster.pods, pod_data)}};
}

}  // namespace kr::kube
