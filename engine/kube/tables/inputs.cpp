#include "kube/tables/inputs.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "kube/objects/nodes.hpp"
#include "kube/objects/pressure.hpp"
#include "kube/objects/workloads.hpp"
#include "kube/tables/policy_tables.hpp"
#include "kube/tables/relation_tables.hpp"
#include "kube/tables/tables.hpp"

namespace kr::kube {
namespace {

using tables::list_of;
using tables::number;
using tables::number_or_none;
using tables::Record;
using tables::set_of;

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
  const auto is_raised = [&](const PressureKind& kind) { return Data{node.pressures.contains(kind.condition)}; };
  return {Record{{"name", {node.name}},
                 {"origin", {node.origin}},
                 {"labels", list_of(node.labels, label_data)},
                 {"taints", list_of(node.taints, taint_data)},
                 {"pressures", list_of(kPressureKinds, is_raised)},
                 {"cordoned", {node.cordoned}},
                 {"allocatable", resources_data(node.allocatable, resources)},
                 {"daemon_requests", resources_data(daemon_requests(cluster.daemons, node), resources)},
                 {"spare", {node.spare}},
                 {"group", number(node.group)},
                 {"scale_down_disabled", {node.scale_down_disabled}},
                 {"lost", {node.lost}}}};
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
                 {"slot", number(job.slot)},
                 {"is_template", {job.is_template}},
                 {"succeeded", {job.succeeded}},
                 {"failed", {job.failed}},
                 {"keeps_pods", {job.keeps_pods}}}};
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
                 {"revisions", list_of(cron_job.revisions, revision_data)},
                 {"deleted_by", set_of(cron_job.deleted_by)}}};
}

// `names` are in the order of the enum.
template <typename Enum>
Data enumerator(Enum value, std::initializer_list<const char*> names) {
  return {std::string(names.begin()[static_cast<size_t>(value)])};
}

// None for no name.
Data node_named(const std::string& name, const Cluster& cluster) {
  if (name.empty()) return {};
  const auto node = std::ranges::find(cluster.nodes, name, &Node::name);
  return node == cluster.nodes.end() ? Data{} : number(node - cluster.nodes.begin());
}

Data event_data(const ClusterEvent& event, const Cluster& cluster) {
  return {Record{{"name", {event.name}},
                 {"kind", enumerator(event.kind, {"Applies", "Drains", "Taints", "Scales", "Deletes"})},
                 {"node", node_named(event.node_name, cluster)},
                 {"taint", event.taint ? taint_data(*event.taint) : Data{}},
                 {"rolls", {event.rolls}},
                 {"unselects", number_or_none(event.unselects)}}};
}

Data amount_data(const std::optional<Amount>& amount) {
  return amount ? Data{Record{{"value", {amount->value}}, {"percent", {amount->percent}}}} : Data{};
}

Data app_data(const App& app) {
  Data::List changes;
  for (const Change& change : app.changes) {
    changes.resize(std::max(changes.size(), change.event + 1));
    changes[change.event] = {Record{{"template", number_or_none(change.workload)},
                                    {"replicas", number_or_none(change.replicas)},
                                    {"deletes", {change.deletes}}}};
  }
  return {Record{{"kind", enumerator(app.kind, {"Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"})},
                 {"name", {app.origin.name}},
                 {"origin", {app.origin}},
                 {"template", number_or_none(app.workload)},
                 {"replicas", {app.replicas}},
                 {"ordered", {app.ordered}},
                 {"changes", {std::move(changes)}}}};
}

Data template_data(const Template& of_app) {
  return {Record{{"app", number(of_app.app)},
                 {"strategy", enumerator(of_app.strategy, {"RollingUpdate", "Recreate", "OnDelete"})},
                 {"max_surge", amount_data(of_app.max_surge)},
                 {"max_unavailable", amount_data(of_app.max_unavailable)},
                 {"partition", {of_app.partition}},
                 {"starting_replicas", {of_app.starting_replicas}}}};
}

Data budget_data(const DisruptionBudget& budget, const RelationTables& relations) {
  return {Record{{"name", {budget.origin.name}},
                 {"origin", {budget.origin}},
                 {"matches", relations.matches(budget.selector)},
                 {"min_available", amount_data(budget.min_available)},
                 {"max_unavailable", amount_data(budget.max_unavailable)},
                 {"always_allows_unready", {budget.always_allows_unready}},
                 {"applied_by", number_or_none(budget.applied_by)},
                 {"deleted_by", set_of(budget.deleted_by)}}};
}

Data custom_data(const CustomResource& custom) {
  return {Record{{"kind", {custom.origin.kind}},
                 {"name", {custom.origin.name}},
                 {"namespace", {custom.origin.name_space}},
                 {"origin", {custom.origin}},
                 {"applied_by", number_or_none(custom.applied_by)},
                 {"deleted_by", set_of(custom.deleted_by)}}};
}

Data fault_data(const Fault& fault) {
  return {Record{{"allowed", {fault.allowed}}, {"most", number_or_none(fault.most)}}};
}

// A type cannot be empty, so an entry with no name fills the place.
template <typename Entry>
std::vector<Entry> at_least_one(std::vector<Entry> entries) {
  if (entries.empty()) entries.emplace_back();
  return entries;
}

Data workload_data(const Workload& workload, const Cluster& cluster, const std::vector<std::string>& resources,
                   const RelationTables& relations) {
  const PodTemplate& pod = workload.pod;
  const auto selects = [&](const Node& node) { return pod.selector.selects(node.name, node.labels); };
  const bool memory_is_local = cluster.autoscaler && cluster.autoscaler->release < release(1, 27);
  return {Record{{"kind", {workload.origin.kind}},
                 {"name", {workload.origin.name}},
                 {"namespace", {workload.origin.name_space}},
                 {"origin", {workload.origin}},
                 {"job", workload.job ? job_data(*workload.job) : Data{}},
                 {"template", workload.of_app ? template_data(*workload.of_app) : Data{}},
                 {"owner_kind", {workload.owner_kind}},
                 {"owner_name", {workload.owner_name}},
                 {"applied_by", number_or_none(workload.applied_by)},
                 {"deleted_by", set_of(workload.deleted_by)},
                 {"labels", list_of(pod.labels, label_data)},
                 {"tolerations", list_of(pod.tolerations, toleration_data)},
                 {"requests", resources_data(pod.requests, resources)},
                 {"selects", tables::set_where(cluster.nodes, selects)},
                 {"node_name", node_named(pod.node_name, cluster)},
                 {"affinity", relations.terms(pod.affinity)},
                 {"anti_affinity", relations.terms(pod.anti_affinity)},
                 {"spread", relations.spread(pod.spread, pod.selector, true)},
                 {"shares_a_port", relations.shares_a_port(pod)},
                 {"port_taken", relations.port_taken(pod)},
                 {"priority", {pod.priority}},
                 // Parts that differ in nothing else then share a search.
                 {"best_effort", {pod.best_effort && can_have_pressure(cluster)}},
                 {"preempts", {pod.preempts}},
                 {"grace_period", {pod.grace_period}},
                 {"restart_policy", {pod.restart_policy}},
                 {"active_deadline", {pod.active_deadline}},
                 {"image", {workload.missing_image.value_or(pod.images.empty() ? "" : pod.images.front())}},
                 {"image_missing", {workload.missing_image.has_value()}},
                 {"never_ready", {workload.never_ready}},
                 {"always_pulls", {pod.always_pulls}},
                 {"do_not_disrupt", {pod.do_not_disrupt}},
                 {"safe_to_evict", pod.safe_to_evict ? Data{*pod.safe_to_evict} : Data{}},
                 {"local_storage", {pod.disk_volume || (pod.memory_volume && memory_is_local)}}}};
}

Data status_data(const PresentPod& pod, const Cluster& cluster) {
  return {Record{{"node", node_named(pod.node_name, cluster)},
                 {"running", {pod.running}},
                 {"ready", {pod.ready}},
                 {"stuck", {pod.stuck}},
                 {"terminating", {pod.terminating}}}};
}

Data pod_data(const PodSlot& slot, const Cluster& cluster) {
  return {Record{{"name", {slot.name}},
                 {"workload", number(slot.workload)},
                 {"ordinal", {slot.ordinal}},
                 {"start", slot.start ? status_data(*slot.start, cluster) : Data{}},
                 {"deleted_by", slot.start ? set_of(slot.start->deleted_by) : Data{}}}};
}

}  // namespace

Inputs model_inputs(const Cluster& cluster) {
  size_t most_labels = 1;
  size_t most_taints = 1;
  size_t most_tolerations = 1;
  size_t most_terms = 1;
  for (const Node& node : cluster.nodes) {
    most_labels = std::max(most_labels, node.labels.size());
    most_taints = std::max(most_taints, node.taints.size());
  }
  for (const Workload& workload : cluster.workloads) {
    most_labels = std::max(most_labels, workload.pod.labels.size());
    most_tolerations = std::max(most_tolerations, workload.pod.tolerations.size());
    most_terms = std::max(
        {most_terms, workload.pod.affinity.size(), workload.pod.anti_affinity.size(), workload.pod.spread.size()});
  }
  size_t most_revisions = 1;
  for (const CronJob& cron_job : cluster.cron_jobs)
    most_revisions = std::max(most_revisions, cron_job.revisions.size());
  const std::vector<CronJob> cron_jobs = at_least_one(cluster.cron_jobs);
  const std::vector<ClusterEvent> events = at_least_one(cluster.events);
  const std::vector<App> apps = at_least_one(cluster.apps);
  const std::vector<DisruptionBudget> budgets = at_least_one(cluster.budgets);
  const std::vector<CustomResource> customs = at_least_one(cluster.customs);
  const RelationTables relations(cluster);
  const std::vector<std::string> resources = resource_names(cluster);
  Inputs inputs{
      {"kubernetes_release", {cluster.kubernetes}},
      {"has_autoscaler", {cluster.autoscaler.has_value()}},
      {"autoscaler_release", {cluster.autoscaler ? cluster.autoscaler->release : kDefaultRelease}},
      {"starts_settled", {cluster.starts_settled}},
      {"has_own_model", {cluster.has_own_model}},
      {"has_given_nodes", {has_given_nodes(cluster)}},
      {"jobs_per_cronjob_is_set", {cluster.jobs_per_cronjob_is_set}},
      {"node_slots", number(cluster.nodes.size())},
      {"pod_slots", number(cluster.pods.size())},
      {"most_pods", number(cluster.pods.size())},
      {"workload_count", number(cluster.workloads.size())},
      {"group_count", number(cluster.groups.size())},
      {"resource_count", number(resources.size())},
      {"app_count", number(apps.size())},
      {"budget_count", number(budgets.size())},
      {"custom_count", number(customs.size())},
      {"topology_count", number(relations.topology_count())},
      {"most_terms", number(most_terms)},
      {"apps", list_of(apps, app_data)},
      {"budgets", list_of(budgets, [&](const DisruptionBudget& budget) { return budget_data(budget, relations); })},
      {"customs", list_of(customs, custom_data)},
      {"topologies", relations.topologies()},
      {"cron_job_count", number(cron_jobs.size())},
      {"event_count", number(events.size())},
      {"most_labels", number(most_labels)},
      {"most_taints", number(most_taints)},
      {"most_tolerations", number(most_tolerations)},
      {"most_revisions", number(most_revisions)},
      {"nodes", list_of(cluster.nodes, [&](const Node& node) { return node_data(node, cluster, resources); })},
      {"groups", list_of(cluster.groups, group_data)},
      {"workloads",
       list_of(cluster.workloads,
               [&](const Workload& workload) { return workload_data(workload, cluster, resources, relations); })},
      {"pods", list_of(cluster.pods, [&](const PodSlot& slot) { return pod_data(slot, cluster); })},
      {"cron_jobs", list_of(cron_jobs, cron_job_data)},
      {"events", list_of(events, [&](const ClusterEvent& event) { return event_data(event, cluster); })},
      {"faults", list_of(cluster.faults, fault_data)}};
  inputs.merge(policy_inputs(cluster, relations, resources));
  return inputs;
}

}  // namespace kr::kube
