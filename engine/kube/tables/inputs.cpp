#include "kube/tables/inputs.hpp"

#include <algorithm>
#include <set>

#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"
#include "kube/objects/storage/claims.hpp"
#include "kube/objects/workloads/workloads.hpp"
#include "kube/tables/guard_tables.hpp"
#include "kube/tables/node_tables.hpp"
#include "kube/tables/pod_tables.hpp"
#include "kube/tables/policy_tables.hpp"
#include "kube/tables/relation_tables.hpp"
#include "kube/tables/tables.hpp"
#include "kube/tables/volume_tables.hpp"
#include "kube/tables/workload_tables.hpp"

namespace kr::kube {
namespace {

using tables::at_least_one;
using tables::enumerator;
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

Data event_data(const ClusterEvent& event, const Cluster& cluster) {
  return {Record{{"name", {event.name}},
                 {"kind", enumerator(event.kind, {"Applies", "Drains", "Taints", "Scales", "Deletes", "Installs"})},
                 {"node", node_named(event.node_name, cluster)},
                 {"taint", event.taint ? taint_data(*event.taint) : Data{}},
                 {"rolls", {event.rolls}},
                 {"unselects", number_or_none(event.unselects)},
                 {"release", number_or_none(event.release)},
                 {"is_by_helm", {event.is_by_helm}},
                 {"may_be_held_up", {event.may_be_held_up}},
                 {"namespace", {event.name_space}},
                 {"follows", set_of(event.follows)}}};
}

Data custom_data(const CustomResource& custom) {
  return {Record{{"kind", {custom.origin.kind}},
                 {"name", {custom.origin.name}},
                 {"namespace", {custom.origin.name_space}},
                 {"origin", {custom.origin}},
                 {"applied_by", number_or_none(custom.applied_by)},
                 {"reapplied_by", set_of(custom.reapplied_by)},
                 {"deleted_by", set_of(custom.deleted_by)}}};
}

Data fault_data(const Fault& fault) {
  return {Record{{"allowed", {fault.allowed}}, {"most", number_or_none(fault.most)}}};
}

Data relabelled_for(const PresentPod& pod, const Workload& workload, const Cluster& cluster) {
  if (!pod.own_labels) return {};
  return tables::set_where(cluster.budgets, [&](const DisruptionBudget& budget) {
    return budget.selector.selects(workload.origin.name_space, pod.own_labels.value()) !=
           matches(budget.selector, workload);
  });
}

Data status_data(const PresentPod& pod, const Workload& workload, const Cluster& cluster) {
  return {Record{{"node", node_named(pod.node_name, cluster)},
                 {"running", {pod.running}},
                 {"ready", {pod.ready}},
                 {"stuck", {pod.stuck}},
                 {"relabelled_for", relabelled_for(pod, workload, cluster)},
                 {"terminating", {pod.terminating}}}};
}

Data pod_data(const PodSlot& slot, const Cluster& cluster) {
  return {Record{{"name", {slot.name}},
                 {"object_name", {object_name_of(slot, cluster)}},
                 {"workload", number(slot.workload)},
                 {"ordinal", {slot.ordinal}},
                 {"start", slot.start ? status_data(*slot.start, cluster.workloads[slot.workload], cluster) : Data{}},
                 {"deleted_by", slot.start ? set_of(slot.start->deleted_by) : Data{}},
                 {"claims", list_of(claims_of(cluster.workloads[slot.workload], slot.ordinal), number)}}};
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
  const std::vector<std::string> zones = at_least_one(cluster.zones);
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
      {"zone_count", number(zones.size())},
      {"zones", list_of(zones,
                        [](const std::string& zone) {
                          return Data{Record{{"name", {zone}}}};
                        })},
      {"groups", list_of(cluster.groups, group_data)},
      {"cron_jobs", list_of(cron_jobs, cron_job_data)},
      {"events", list_of(events, [&](const ClusterEvent& event) { return event_data(event, cluster); })},
      {"faults", list_of(cluster.faults, fault_data)}};
  // These are most of a large cluster, and the list above would copy them.
  inputs["workloads"] = list_of(cluster.workloads, [&](const Workload& workload) {
    return workload_data(workload, cluster, resources, relations);
  });
  inputs["pods"] = list_of(cluster.pods, [&](const PodSlot& slot) { return pod_data(slot, cluster); });
  inputs.merge(policy_inputs(cluster, relations, resources));
  inputs.merge(guard_inputs(cluster));
  inputs.merge(volume_inputs(cluster));
  return inputs;
}

}  // namespace kr::kube
