// Candidates that change what a controller is told to do: budgets, rollouts, Jobs and CronJobs, and the autoscaler.
#include <algorithm>

#include "kube/remedies/usual_remedies.hpp"

namespace kr::kube::usual {
namespace {

Candidate recreate(const Spot& strategy) {
  Candidate candidate{
      "stop all the old pods before starting new ones", {setting(strategy["type"], yaml_text("Recreate"))}, {}, "room"};
  if (const Spot rolling = strategy["rollingUpdate"]) candidate.patch.push_back(removal(rolling));
  return candidate;
}

bool is_cron_job(const Patient& patient) { return patient.origin().kind == "CronJob"; }

// An hour, or for a CronJob less, so that a Job has ended by the next run.
std::int64_t usual_deadline(const Patient& patient) {
  Millis deadline = 3'600'000;
  for (const CronJob& cron_job : patient.inventory.cluster().cron_jobs) {
    if (!is_same_name(cron_job.origin, patient.origin())) continue;
    for (const CronRevision& revision : cron_job.revisions)
      deadline = std::min(deadline, revision.shortest_gap / 5 * 4);
  }
  return std::max<std::int64_t>(deadline / 1000, 1);
}

}  // namespace

Candidates loosen_budget(const Patient& patient) {
  const Spot least = patient.root["spec"]["minAvailable"];
  const Spot most = patient.root["spec"]["maxUnavailable"];
  Candidate one_at_a_time{"allow one eviction at a time", {}, {}, "loosen"};
  if (least) one_at_a_time.patch.push_back(removal(least));
  if (!most || most->text() == "0" || most->text() == "0%")
    one_at_a_time.patch.push_back(setting(most, yaml_number(1)));
  // maxUnavailable needs a controller with a scale, which Jobs and bare Pods lack.
  Candidate one_fewer{"keep one pod fewer available", {}, {}, "loosen"};
  if (const auto count = parse_integer(least->text()); count && *count > 1) {
    one_fewer.patch.push_back(setting(least, yaml_number(*count - 1)));
  }
  return {one_at_a_time, one_fewer};
}

Candidates evict_unhealthy_pods(const Patient& patient) {
  const Spot policy = patient.root["spec"]["unhealthyPodEvictionPolicy"];
  if (policy->text() == "AlwaysAllow") return {};
  return {{"let pods that are not ready be evicted", {setting(policy, yaml_text("AlwaysAllow"))}}};
}

Candidates drop_overlapping_budget(const Patient& patient) {
  const Inventory& inventory = patient.inventory;
  const auto has_several = [&](const Origin& workload) { return inventory.budgets_over(workload).size() > 1; };
  if (std::ranges::none_of(inventory.workloads_under(patient.origin()), has_several)) return {};
  return {{"keep to one budget for each pod", {removal(patient.root)}, {patient.root["spec"]["selector"]}}};
}

Candidates make_room_for_rollout(const Patient& patient) {
  const bool is_deployment = patient.origin().kind == "Deployment";
  if ((!is_deployment && patient.origin().kind != "DaemonSet") || !patient.rolls_out()) return {};
  const Spot strategy = patient.root["spec"][is_deployment ? "strategy" : "updateStrategy"];
  if (strategy["type"]->text("RollingUpdate") != "RollingUpdate") return {};
  const Spot rolling = strategy["rollingUpdate"];

  Candidate one_down{"let the rollout take an old pod down first", {}, {}, "room"};
  if (rolling["maxUnavailable"]->text() != "1")
    one_down.patch.push_back(setting(rolling["maxUnavailable"], yaml_number(1)));
  if (!is_deployment) {
    // A DaemonSet cannot have both.
    if (!rolling["maxSurge"]) return {};
    one_down.patch.push_back(setting(rolling["maxSurge"], yaml_number(0)));
    return {one_down};
  }
  return {one_down, recreate(strategy)};
}

Candidates take_turns(const Patient& patient, const std::vector<Spot>& because) {
  const Spot strategy = patient.root["spec"]["strategy"];
  Candidate candidate{"", {}};
  if (patient.origin().kind == "Deployment" && patient.rolls_out() && strategy["type"]->text() != "Recreate")
    candidate = recreate(strategy);
  const auto has_several = [](const Spot& version) { return version["spec"]["replicas"]->integer().value_or(1) > 1; };
  if (patient.is_scalable() && std::ranges::any_of(patient.inventory.versions(patient.origin()), has_several)) {
    candidate.description = "run one pod at a time";
    if (has_several(patient.root)) candidate.patch.push_back(setting(patient.root["spec"]["replicas"], yaml_number(1)));
  }
  candidate.because = because;
  return {candidate};
}

Candidates start_pods_together(const Patient& patient) {
  const Spot policy = patient.root["spec"]["podManagementPolicy"];
  const bool may_wait_in_vain = patient.rolls_out() || patient.pod.conduct.ready_when == ReadyWhen::Quorum;
  if (patient.origin().kind != "StatefulSet" || policy->text() == "Parallel" || !may_wait_in_vain) return {};
  return {{"do not make each pod wait for the others", {setting(policy, yaml_text("Parallel"))}}};
}

Candidates count_ignored_failures(const Patient& patient) {
  const Spot policy = job_spec_in(patient.root)["podFailurePolicy"];
  const std::vector<Spot> rules = policy["rules"].items();
  Candidate candidate{"count every failed pod toward backoffLimit", {}};
  for (const Spot& rule : rules) {
    if (rule["action"]->text() == "Ignore") candidate.patch.push_back(removal(rule));
  }
  if (!rules.empty() && candidate.patch.size() == rules.size()) candidate.patch = {removal(policy)};
  return {candidate};
}

Candidates wait_for_failed_pods(const Patient& patient) {
  const Spot policy = job_spec_in(patient.root)["podReplacementPolicy"];
  if (policy->text() != "TerminatingOrFailed") return {};
  return {{"replace a pod only once it has failed", {setting(policy, yaml_text("Failed"))}}};
}

Candidates add_job_deadline(const Patient& patient) {
  const Spot job = job_spec_in(patient.root);
  if (!job || job["activeDeadlineSeconds"]) return {};
  return {{"give the Job a deadline, at which it fails",
           {setting(job["activeDeadlineSeconds"], yaml_number(usual_deadline(patient)))}}};
}

Candidates replace_stuck_jobs(const Patient& patient) {
  const Spot policy = patient.root["spec"]["concurrencyPolicy"];
  if (!is_cron_job(patient) || policy->text() == "Replace") return {};
  return {{"let each run replace a Job that has not finished", {setting(policy, yaml_text("Replace"))}}};
}

// Without one, an old controller gives up after 100 missed runs. With one under 10 s, it may miss them all.
Candidates change_starting_deadline(const Patient& patient) {
  constexpr std::int64_t kShortestThatWorks = 10;
  const Spot deadline = patient.root["spec"]["startingDeadlineSeconds"];
  if (!is_cron_job(patient) || deadline->integer(0, INT64_MAX).value_or(0) >= kShortestThatWorks) return {};
  return {{"give each run a deadline to start by", {setting(deadline, yaml_number(usual_deadline(patient)))}}};
}

Candidates keep_from_autoscaler(const Patient& patient) {
  if (!patient.inventory.cluster().autoscaler || !patient.pod.safe_to_evict.value_or(true)) return {};
  const Spot annotation = pod_template_in(patient.root)["metadata"]["annotations"][kSafeToEvict];
  return {{.description = "keep the autoscaler from removing its node",
           .patch = {setting(annotation, yaml_text("false"))},
           .keeps_trigger_away = true}};
}

Candidates give_up_local_volumes(const Patient& patient) {
  const PodTemplate& pod = patient.pod;
  if (pod.safe_to_evict || (pod.disk_volume.empty() && pod.memory_volume.empty()) ||
      patient.origin().kind == "DaemonSet")
    return {};
  const Spot annotation = pod_template_in(patient.root)["metadata"]["annotations"][kSafeToEvict];
  return {{"let the autoscaler evict the pods, and lose what their local volumes hold",
           {setting(annotation, yaml_text("true"))}}};
}

}  // namespace kr::kube::usual
