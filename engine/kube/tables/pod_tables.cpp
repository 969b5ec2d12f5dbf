#include "kube/tables/pod_tables.hpp"

#include "kube/objects/nodes/pressure.hpp"
#include "kube/objects/pods/admission.hpp"
#include "kube/objects/relations.hpp"
#include "kube/tables/node_tables.hpp"
#include "kube/tables/tables.hpp"
#include "kube/tables/workload_tables.hpp"

namespace kr::kube {

using tables::list_of;
using tables::number_or_none;
using tables::Record;
using tables::set_of;

namespace {

Data toleration_data(const Toleration& toleration) {
  return {Record{{"key", {toleration.key}},
                 {"any_value", {toleration.any_value}},
                 {"value", {toleration.value}},
                 {"effect", toleration.effect.empty() ? Data{} : Data{toleration.effect}},
                 {"period", {toleration.period}}}};
}

// A probe's delay is left out where it makes no difference, so that more slices are alike.
Data probes_data(const Workload& workload) {
  const Probes& probes = workload.pod.conduct.probes;
  const bool is_too_late = workload.of_app && probes.soonest_pass > workload.of_app->progress_deadline;
  return {Record{{"gate_readiness", {probes.gate_readiness}},
                 {"killer", {probes.killer}},
                 {"soonest_kill", {probes.soonest_kill}},
                 {"latest_kill", {probes.latest_kill}},
                 {"soonest_pass", {is_too_late ? probes.soonest_pass : 0}}}};
}

}  // namespace

Data workload_data(const Workload& workload, const Cluster& cluster, const std::vector<std::string>& resources,
                   const RelationTables& relations) {
  const PodTemplate& pod = workload.pod;
  const Conduct& conduct = pod.conduct;
  const auto is_needed = [&](const Workload& other) { return is_same_name(other.origin, conduct.need.value()); };
  const auto selects = [&](const Node& node) { return pod.selector.selects(node.name, node.labels); };
  const auto runs_another_system = [&](const Node& node) { return is_for_another_system(pod, node); };
  const auto needs_labels = [&](const Node& node) { return needs_given_labels(pod, node); };
  // What nothing reads is left out, so that slices which differ in nothing else share a search.
  const bool qos_matters = !pod.requests.empty() || can_have_pressure(cluster);
  const bool kubelets_restart =
      allowed_fault(cluster, "kubelet-restart") != nullptr || allowed_fault(cluster, "node-reboot") != nullptr;
  const bool memory_is_local = cluster.autoscaler && cluster.autoscaler->release < release(1, 27);
  const std::string& local_volume = pod.disk_volume.empty() && memory_is_local ? pod.memory_volume : pod.disk_volume;
  return {
      Record{{"kind", {workload.origin.kind}},
             {"name", {workload.origin.name}},
             {"namespace", {workload.origin.name_space}},
             {"origin", {workload.origin}},
             {"job", workload.job ? job_data(*workload.job, workload.is_template) : Data{}},
             {"template", workload.of_app ? template_data(*workload.of_app, conduct) : Data{}},
             {"is_template", {workload.is_template}},
             {"owner_kind", {workload.owner_kind}},
             {"owner_name", {workload.owner_name}},
             {"applied_by", number_or_none(workload.applied_by)},
             {"deleted_by", set_of(workload.deleted_by)},
             {"awaited", tables::enumerator(workload.awaited, {"Nothing", "Ready", "Succeeded"})},
             {"awaited_by", set_of(workload.awaited_by)},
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
             {"best_effort", {qos_matters && pod.qos == Qos::BestEffort}},
             {"guaranteed", {qos_matters && pod.qos == Qos::Guaranteed}},
             {"unsafe_sysctl", {refused_sysctl(pod)}},
             {"other_system", pod.systems.empty() ? set_of({}) : tables::set_where(cluster.nodes, runs_another_system)},
             {"needs_labels", kubelets_restart ? tables::set_where(cluster.nodes, needs_labels) : set_of({})},
             {"preempts", {pod.preempts}},
             {"grace_period", {pod.grace_period}},
             {"restart_policy", {pod.restart_policy}},
             {"active_deadline", {pod.active_deadline}},
             {"image", {workload.missing_image.value_or(pod.images.empty() ? "" : pod.images.front())}},
             {"image_missing", {workload.missing_image.has_value()}},
             {"never_ready", {workload.never_ready}},
             {"refusal", {pod.refusal}},
             {"start_obstacle", {pod.start_obstacle}},
             {"has_init_containers", {conduct.has_init_containers}},
             {"probes", probes_data(workload)},
             {"ready_after", {conduct.ready_after}},
             {"ready_when", tables::enumerator(conduct.ready_when, {"Running", "Quorum", "Leader"})},
             {"need", {conduct.need ? conduct.need->kind + " " + conduct.need->name : ""}},
             {"needs", conduct.need ? tables::set_where(cluster.workloads, is_needed) : set_of({})},
             {"never_exits", {conduct.never_exits}},
             {"pre_stop", {workload.pre_stop.value_or(0)}},
             {"is_waited_on", {workload.is_waited_on && !workload.of_app}},
             {"always_pulls", {pod.always_pulls}},
             {"do_not_disrupt", {pod.do_not_disrupt}},
             {"safe_to_evict", pod.safe_to_evict ? Data{*pod.safe_to_evict} : Data{}},
             {"local_storage", {!local_volume.empty()}},
             {"local_volume", {local_volume}}}};
}

}  // namespace kr::kube
