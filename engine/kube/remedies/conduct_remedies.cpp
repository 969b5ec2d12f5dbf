// Candidates for an application that, by its annotations kuberace/*, is slow to start, waits for its peers, or never
// ends.
#include <algorithm>

#include "base/text.hpp"
#include "kube/remedies/usual_remedies.hpp"

namespace kr::kube::usual {
namespace {

std::int64_t seconds_in(Millis time) { return (time + kSecond - 1) / kSecond; }

// A 0 means the default.
std::int64_t number_or(const Spot& field, std::int64_t usual) {
  const std::int64_t given = field->integer().value_or(0);
  return given == 0 ? usual : given;
}

// The first failure can come as soon as the delay is over.
std::int64_t failures_to_outlast(std::int64_t seconds, const Spot& probe) {
  const std::int64_t period = number_or(probe["periodSeconds"], 10);
  return (seconds - number_or(probe["initialDelaySeconds"], 0) + period - 1) / period + 1;
}

yaml::Value with_entry(const Spot& mapping, const std::string& key, yaml::Value value) {
  Entries entries = entries_of(mapping);
  std::erase_if(entries, [&](const auto& entry) { return entry.first == key; });
  entries.emplace_back(key, std::move(value));
  return yaml_mapping(entries);
}

}  // namespace

Candidates outlast_slow_start(const Patient& patient) {
  const Conduct& conduct = patient.pod.conduct;
  if (conduct.probes.soonest_kill >= conduct.ready_after) return {};
  const std::int64_t start = seconds_in(conduct.ready_after);
  Candidate guard{"hold the liveness probe back until the container has started up", {}};
  Candidate longer{"give the container longer to start up", {}};
  longer.because = {conduct_annotation(patient.root, "kuberace/ready-after")};
  bool adds_a_probe = false;
  for (const Spot& container : containers_in(patient.pod_spec)) {
    const Spot startup = container["startupProbe"];
    const Spot probe = startup ? startup : container["livenessProbe"];
    const Spot threshold = probe["failureThreshold"];
    if (!probe || number_or(threshold, 3) >= failures_to_outlast(start, probe)) continue;
    const yaml::Value ample = yaml_number(failures_to_outlast(start + start / 2, probe));
    longer.because.push_back(threshold);
    longer.patch.push_back(setting(threshold, ample));
    guard.patch.push_back(startup ? longer.patch.back()
                                  : setting(startup, with_entry(probe, "failureThreshold", ample)));
    adds_a_probe = adds_a_probe || !startup;
  }
  guard.because = longer.because;
  return adds_a_probe ? Candidates{guard, longer} : Candidates{longer};
}

Candidates probe_known_ports(const Patient& patient) {
  if (!patient.pod.conduct.has_a_blind_probe) return {};
  Candidate candidate{"probe a port that the container has", {}};
  for (const Spot& container : containers_in(patient.pod_spec)) {
    const std::vector<Spot> ports = container["ports"].items();
    for (const Spot& probe : {container["startupProbe"], container["readinessProbe"]}) {
      const Spot port = probe[probe["httpGet"] ? "httpGet" : "tcpSocket"]["port"];
      const auto is_it = [&](const Spot& declared) { return declared["name"]->text() == port->text(); };
      if (!port || parse_integer(port->text()) || std::ranges::any_of(ports, is_it)) continue;
      candidate.because.push_back(port);
      if (ports.size() == 1) candidate.patch.push_back(setting(port, ports.front()["containerPort"]->value()));
    }
  }
  return {candidate};
}

Candidates make_sidecar(const Patient& patient) {
  const Spot annotation = conduct_annotation(patient.root, "kuberace/never-exits");
  const Spot list = patient.pod_spec["initContainers"];
  const bool has_sidecars = patient.inventory.cluster().kubernetes >= release(1, 29);
  Candidate candidate{printable("make " + annotation->text() + " a sidecar, which the kubelet stops"), {}};
  for (const Spot& container : list.items()) {
    const Spot policy = container["restartPolicy"];
    if (policy->text() == "Always") {
      if (!has_sidecars) candidate.because.push_back(policy);
    } else if (annotation && container["name"]->text() == annotation->text()) {
      candidate.because.push_back(annotation);
      candidate.patch.push_back(setting(policy, yaml_text("Always")));
    }
  }
  const std::vector<Spot> containers = patient.pod_spec["containers"].items();
  for (const Spot& container : containers) {
    if (!annotation || container["name"]->text() != patient.pod.conduct.never_exits) continue;
    candidate.because.push_back(annotation);
    if (containers.size() == 1) continue;
    candidate.patch = {removal(container),
                       appending(list, {with_entry(container, "restartPolicy", yaml_text("Always"))})};
  }
  if (!has_sidecars) candidate.patch.clear();
  return {candidate};
}

Candidates gather_quorum(const Patient& patient) {
  if (patient.pod.conduct.ready_when != ReadyWhen::Quorum) return {};
  Candidates candidates = start_pods_together(patient);
  if (candidates.empty()) candidates.push_back(pointing_at({}));
  candidates.front().because = {conduct_annotation(patient.root, "kuberace/ready-when")};
  return candidates;
}

Candidates hand_over_lock(const Patient& patient) {
  if (patient.pod.conduct.ready_when != ReadyWhen::Leader) return {};
  return take_turns(patient, {conduct_annotation(patient.root, "kuberace/ready-when")});
}

Candidates extend_progress_deadline(const Patient& patient) {
  constexpr std::int64_t kUsualDeadline = 600;
  const Spot spec = patient.root["spec"];
  const Spot deadline = spec["progressDeadlineSeconds"];
  const std::int64_t start =
      seconds_in(std::max(patient.pod.conduct.ready_after, patient.pod.conduct.probes.soonest_pass));
  if (patient.origin().kind != "Deployment" || start <= number_or(deadline, kUsualDeadline)) return {};
  return {{.description = "wait longer for a pod than it takes to start",
           .patch = {setting(deadline, yaml_number(2 * start + number_or(spec["minReadySeconds"], 0)))},
           .because = {conduct_annotation(patient.root, "kuberace/ready-after"), deadline},
           .keeps_trigger_away = true,
           .safeguards = {"replicas_converge"}}};
}

}  // namespace kr::kube::usual
