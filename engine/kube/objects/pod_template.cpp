#include "kube/objects/pod_template.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "kube/objects/hpas.hpp"
#include "kube/objects/images.hpp"
#include "kube/objects/pod_relations.hpp"
#include "kube/objects/pressure.hpp"

namespace kr::kube {
namespace {

Resources container_requests(const Field& container, const Reading& reading) {
  const Field resources = container["resources"];
  reading.ignore_all_but(resources, {"requests", "limits"});
  Resources requests = read_resources(resources["requests"]);
  for (const auto& [name, limit] : read_resources(resources["limits"])) {
    if (requests.emplace(name, limit).first->second > limit) {
      resources["requests"][name].fail("bad-value", "must not be more than its limit");
    }
  }
  return requests;
}

// PodRequests: an init container runs beside the sidecars listed before it, and the app containers beside them all.
Resources pod_requests(const Field& spec, const Reading& reading) {
  if (spec["containers"].empty()) spec["containers"].fail("missing-field", "needs at least one container");
  Resources running;
  Resources peak;
  for (const Field& container : spec["initContainers"].items()) {
    Resources requests = container_requests(container, reading);
    const Field policy = container["restartPolicy"];
    if (policy.text() == "Always" && reading.honours(policy, release(1, 29))) {
      add_to(running, requests);
    } else {
      add_to(requests, running);
      raise_to(peak, requests);
    }
  }
  for (const Field& container : spec["containers"].items()) add_to(running, container_requests(container, reading));
  raise_to(peak, running);
  add_to(peak, read_resources(spec["overhead"]));
  std::erase_if(peak, [](const auto& request) { return request.second == 0; });
  peak["pods"] = 1;
  return peak;
}

std::vector<Toleration> read_tolerations(const Field& list, const Reading& reading) {
  constexpr Millis kDefaultPeriod = 300'000;
  std::vector<Toleration> tolerations;
  for (const Field& field : list.items()) {
    if (const std::string relation = field["operator"].text(); relation == "Gt" || relation == "Lt") {
      reading.ignore_field(field);
    } else {
      tolerations.push_back(read_toleration(field));
    }
  }
  // The DefaultTolerationSeconds admission plugin looks at neither operator nor value.
  for (const char* key : {"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"}) {
    const bool covered = std::ranges::any_of(tolerations, [&](const Toleration& given) {
      return (given.key.empty() || given.key == key) && (given.effect.empty() || given.effect == "NoExecute");
    });
    if (!covered) tolerations.push_back({key, true, "", "NoExecute", kDefaultPeriod});
  }
  return tolerations;
}

std::int64_t read_priority(const Field& spec, const Reading& reading) {
  if (const auto resolved = spec["priority"].integer(std::numeric_limits<std::int32_t>::min())) return *resolved;
  const Field name = spec["priorityClassName"];
  return name.empty() && reading.survey.default_class.empty() ? 0 : priority_of_class(name, reading);
}

bool read_preempts(const Field& spec, const Survey& survey) {
  const Field name = spec["priorityClassName"];
  return spec["preemptionPolicy"].one_of({"PreemptLowerPriority", "Never"}) != "Never" &&
         !survey.patient_classes.contains(name.empty() ? survey.default_class : name.text());
}

void read_annotations(const Field& annotations, const Reading& reading, PodTemplate& pod) {
  const Field protection = annotations["karpenter.sh/do-not-disrupt"];
  pod.do_not_disrupt = protection.text() == "true";
  if (!pod.do_not_disrupt && protection.text() != "false") reading.ignore_field(protection);
  pod.invites_eviction = static_cast<bool>(annotations["descheduler.alpha.kubernetes.io/evict"]);
  pod.warm_up = read_warm_up(annotations);
}

std::optional<bool> read_safe_to_evict(const Field& annotations, const Reading& reading) {
  const Field field = annotations["cluster-autoscaler.kubernetes.io/safe-to-evict"];
  const std::string value = field.text();
  if (value == "true" || value == "false") return value == "true";
  reading.ignore_field(field);
  return {};
}

void read_volumes(const Field& pod, const Reading& reading, PodTemplate& result) {
  const Field annotation =
      pod["metadata"]["annotations"]["cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"];
  const std::string disregarded = fmt::format(",{},", annotation.text());
  for (const Field& volume : pod["spec"]["volumes"].items()) {
    // The scheduler's volume filters look at these.
    for (const char* source : {"persistentVolumeClaim", "ephemeral", "awsElasticBlockStore", "azureDisk", "cinder",
                               "gcePersistentDisk", "iscsi", "rbd"}) {
      reading.ignore_field(volume[source]);
    }
    // A volume with no source defaults to an emptyDir.
    const bool has_source =
        std::ranges::any_of(volume.members(), [](const Field& member) { return member && member.key() != "name"; });
    if (has_source && !volume["hostPath"] && !volume["emptyDir"]) continue;
    result.local_volume = true;
    if (disregarded.find(fmt::format(",{},", volume["name"].text())) != std::string::npos) continue;
    (volume["emptyDir"]["medium"].text() == "Memory" ? result.memory_volume : result.disk_volume) = true;
  }
}

void report_containers(const Field& spec, const Reading& reading) {
  for (const Field& container : all_containers(spec)) {
    reading.ignore_all_but(container, {"args",
                                       "command",
                                       "env",
                                       "envFrom",
                                       "image",
                                       "imagePullPolicy",
                                       "lifecycle",
                                       "livenessProbe",
                                       "name",
                                       "ports",
                                       "readinessProbe",
                                       "resizePolicy",
                                       "resources",
                                       "restartPolicy",
                                       "restartPolicyRules",
                                       "securityContext",
                                       "startupProbe",
                                       "stdin",
                                       "stdinOnce",
                                       "terminationMessagePath",
                                       "terminationMessagePolicy",
                                       "tty",
                                       "volumeDevices",
                                       "volumeMounts",
                                       "workingDir"});
    reading.ignore_field(container["restartPolicyRules"]);
  }
  // Only a sidecar's own restartPolicy is modelled.
  for (const Field& container : spec["containers"].items()) reading.ignore_field(container["restartPolicy"]);
}

// Preferences need no report: unless it scores, the model's scheduler may pick any node that passes the filters.
void report_unmodelled(const Field& pod, const Reading& reading) {
  const Field spec = pod["spec"];
  reading.ignore_all_but(pod, {"apiVersion", "kind", "metadata", "spec", "status"});
  report_containers(spec, reading);
  reading.ignore_all_but(
      spec, {// Read here, or by the callers.
             "activeDeadlineSeconds", "affinity", "containers", "hostNetwork", "initContainers", "nodeName",
             "nodeSelector", "overhead", "preemptionPolicy", "priority", "priorityClassName", "restartPolicy",
             "schedulerName", "terminationGracePeriodSeconds", "tolerations", "topologySpreadConstraints", "volumes",
             // Of no consequence to placement or removal.
             "automountServiceAccountToken", "dnsConfig", "dnsPolicy", "enableServiceLinks", "ephemeralContainers",
             "hostAliases", "hostIPC", "hostPID", "hostUsers", "hostname", "hostnameOverride", "imagePullSecrets", "os",
             "securityContext", "serviceAccount", "serviceAccountName", "setHostnameAsFQDN", "shareProcessNamespace",
             "subdomain"});
  const Field affinity = spec["affinity"];
  reading.ignore_all_but(affinity, {"nodeAffinity", "podAffinity", "podAntiAffinity"});
  reading.ignore_all_but(affinity["nodeAffinity"], {kRequiredTerms, kPreferredTerms});
  report_finalizers(pod, reading);
}

}  // namespace

std::int64_t priority_of_class(const Field& name, const Reading& reading) {
  const std::string text = name.empty() ? reading.survey.default_class : name.text();
  if (text == "system-cluster-critical") return kClusterCritical;
  if (text == "system-node-critical") return kClusterCritical + 1000;
  const auto& classes = reading.survey.priority_classes;
  if (const auto known = classes.find(text); known != classes.end()) return known->second;
  reading.ignore(name.span(), fmt::format("the priority class {} is not in the input, so the priority is 0", text));
  return 0;
}

std::vector<Field> all_containers(const Field& pod_spec) {
  std::vector<Field> containers = pod_spec["containers"].items();
  std::ranges::copy(pod_spec["initContainers"].items(), std::back_inserter(containers));
  return containers;
}

void report_finalizers(const Field& pod, const Reading& reading) {
  const Field field = pod["metadata"]["finalizers"];
  const auto is_foreign = [](const std::string& name) { return name != "batch.kubernetes.io/job-tracking"; };
  if (std::ranges::any_of(field.texts(), is_foreign)) reading.ignore_field(field);
}

PodTemplate read_pod_template(const Field& pod, const Reading& reading, const Labels& added) {
  constexpr std::int64_t kDefaultGraceSeconds = 30;
  const Field spec = pod["spec"].required();
  const std::string restart_policy = spec["restartPolicy"].one_of({"Always", "OnFailure", "Never"});
  const auto grace_seconds = spec["terminationGracePeriodSeconds"].integer(0, kLongestDuration / 1000);
  const auto deadline_seconds = spec["activeDeadlineSeconds"].integer(1);
  PodTemplate result{.labels = read_labels(pod["metadata"]["labels"]),
                     .tolerations = read_tolerations(spec["tolerations"], reading),
                     .requests = pod_requests(spec, reading),
                     .selector = read_node_selector(spec),
                     .node_name = spec["nodeName"].rendered_text(),
                     .node_name_span = spec["nodeName"].span(),
                     .priority = read_priority(spec, reading),
                     .preempts = read_preempts(spec, reading.survey),
                     .grace_period = grace_seconds.value_or(kDefaultGraceSeconds) * 1000,
                     .restart_policy = restart_policy.empty() ? "Always" : restart_policy,
                     .active_deadline = deadline_seconds ? *deadline_seconds * 1000 : kUnbounded,
                     .safe_to_evict = read_safe_to_evict(pod["metadata"]["annotations"], reading)};
  for (const Field& container : all_containers(spec)) {
    if (!container["image"].empty()) result.images.push_back(container["image"].rendered_text());
    result.always_pulls |= always_pulls(container);
  }
  result.lacks_cpu_request = std::ranges::any_of(spec["containers"].items(), [](const Field& container) {
    return !container["resources"]["requests"]["cpu"] && !container["resources"]["limits"]["cpu"];
  });
  read_annotations(pod["metadata"]["annotations"], reading, result);
  for (const auto& [key, value] : added) result.labels[key] = value;
  read_pod_relations(spec, reading, result);
  result.best_effort = is_best_effort(spec);
  read_volumes(pod, reading, result);
  report_unmodelled(pod, reading);
  return result;
}

PodTemplate read_lasting_pod(const Field& pod, const Reading& reading, const Labels& added) {
  PodTemplate result = read_pod_template(pod, reading, added);
  const std::string& kind = reading.object.origin.kind;
  if (result.restart_policy != "Always") pod["spec"]["restartPolicy"].fail("bad-value", "must be Always in a " + kind);
  if (result.active_deadline != kUnbounded) {
    pod["spec"]["activeDeadlineSeconds"].fail("bad-value", "must not be set in a " + kind);
  }
  return result;
}

}  // namespace kr::kube
