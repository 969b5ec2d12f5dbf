#include "kube/objects/pods/pod_template.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "kube/objects/pods/admission.hpp"
#include "kube/objects/pods/conduct.hpp"
#include "kube/objects/pods/images.hpp"
#include "kube/objects/pods/pod_doubts.hpp"
#include "kube/objects/pods/pod_relations.hpp"
#include "kube/objects/pods/pod_security.hpp"
#include "kube/objects/pods/pod_size.hpp"
#include "kube/objects/pods/probes.hpp"
#include "kube/objects/pods/referents.hpp"
#include "kube/objects/storage/storage.hpp"
#include "kube/objects/workloads/hpas.hpp"

namespace kr::kube {
namespace {

std::vector<Toleration> read_tolerations(const Field& list, const Reading& reading) {
  constexpr Millis kDefaultPeriod = 300'000;
  std::vector<Toleration> tolerations;
  for (const Field& field : list.items()) {
    if (const std::string relation = field["operator"].text(); relation == "Gt" || relation == "Lt") {
      reading.doubt(field.span(), fmt::format("{} is not modelled, as it compares numbers", field.path()), {},
                    Sway::Places);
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

// The API server makes a negative one 1 s.
Millis read_grace_period(const Field& field) {
  constexpr std::int64_t kDefaultSeconds = 30;
  constexpr std::int64_t kMostSeconds = kLongestDuration / 1000;
  const std::int64_t seconds = field.integer(-kMostSeconds, kMostSeconds).value_or(kDefaultSeconds);
  return (seconds < 0 ? 1 : seconds) * 1000;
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

void warn_unless_boolean(const Field& annotation, const Reading& reading) {
  if (!annotation.empty() && annotation.text() != "true" && annotation.text() != "false")
    reading.warn(annotation.key_span(), annotation.path() + " has no effect, as it is neither true nor false");
}

void read_annotations(const Field& annotations, const Reading& reading, PodTemplate& pod) {
  const Field protection = annotations["karpenter.sh/do-not-disrupt"];
  pod.do_not_disrupt = protection.text() == "true";
  if (protection && parse_go_duration(protection.text()).value_or(0) > 0) {
    reading.doubt(protection.key_span(), protection.path() + " is not modelled as a duration");
  } else {
    warn_unless_boolean(protection, reading);
  }
  pod.invites_eviction = static_cast<bool>(annotations["descheduler.alpha.kubernetes.io/evict"]);
  pod.avoids_eviction = static_cast<bool>(annotations["descheduler.alpha.kubernetes.io/prefer-no-eviction"]);
  pod.warm_up = read_warm_up(annotations);
}

std::optional<bool> read_safe_to_evict(const Field& annotations, const Reading& reading) {
  const Field field = annotations["cluster-autoscaler.kubernetes.io/safe-to-evict"];
  const std::string value = field.text();
  if (value == "true" || value == "false") return value == "true";
  if (value != "on-completion") {
    warn_unless_boolean(field, reading);
  } else if (reading.survey.has_autoscaler) {
    reading.doubt(field.key_span(), field.path() + " is not modelled as on-completion");
  }
  return {};
}

void read_volumes(const Field& pod, PodTemplate& result) {
  const Field annotation =
      pod["metadata"]["annotations"]["cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"];
  const std::string disregarded = fmt::format(",{},", annotation.text());
  for (const Field& volume : pod["spec"]["volumes"].items()) {
    result.has_claim = result.has_claim || volume["persistentVolumeClaim"];
    // A volume with no source defaults to an emptyDir.
    const bool has_source =
        std::ranges::any_of(volume.members(), [](const Field& member) { return member && member.key() != "name"; });
    if (has_source && !volume["hostPath"] && !volume["emptyDir"]) continue;
    result.local_volume = true;
    if (disregarded.find(fmt::format(",{},", volume["name"].text())) != std::string::npos) continue;
    (volume["emptyDir"]["medium"].text() == "Memory" ? result.memory_volume : result.disk_volume) =
        volume["name"].text();
  }
}

bool names_namespaces(const Field& affinity) {
  const auto does = [](const Field& term) { return !term["namespaces"].empty() || term["namespaceSelector"]; };
  return std::ranges::any_of(std::array{affinity["podAffinity"], affinity["podAntiAffinity"]}, [&](const Field& side) {
    return std::ranges::any_of(side[kRequiredTerms].items(), does) ||
           std::ranges::any_of(side[kPreferredTerms].items(),
                               [&](const Field& each) { return does(each["podAffinityTerm"]); });
  });
}

PodTemplate read_pod(const Field& pod, const std::vector<Limit>& limit_ranges, const Reading& reading,
                     const Labels& added) {
  const Field spec = pod["spec"].required();
  const std::string restart_policy = spec["restartPolicy"].one_of({"Always", "OnFailure", "Never"});
  const auto deadline_seconds = spec["activeDeadlineSeconds"].integer(1);
  PodTemplate result{.labels = read_labels(pod["metadata"]["labels"]),
                     .tolerations = read_tolerations(spec["tolerations"], reading),
                     .selector = read_node_selector(spec),
                     .node_name = spec["nodeName"].rendered_text(),
                     .node_name_span = spec["nodeName"].span(),
                     .priority = read_priority(spec, reading),
                     .preempts = read_preempts(spec, reading.survey),
                     .grace_period = read_grace_period(spec["terminationGracePeriodSeconds"]),
                     .restart_policy = restart_policy.empty() ? "Always" : restart_policy,
                     .active_deadline = deadline_seconds ? *deadline_seconds * 1000 : kUnbounded,
                     .safe_to_evict = read_safe_to_evict(pod["metadata"]["annotations"], reading)};
  for (const Field& container : all_containers(spec)) {
    if (!container["image"].empty()) result.images.push_back(container["image"].rendered_text());
    result.always_pulls |= always_pulls(container);
  }
  read_size(spec, limit_ranges, reading, result);
  read_annotations(pod["metadata"]["annotations"], reading, result);
  for (const auto& [key, value] : added) result.labels[key] = value;
  read_pod_relations(spec, reading, result);
  read_admission(pod, reading, result);
  read_volumes(pod, result);
  result.has_gates =
      !spec["readinessGates"].empty() || !spec["schedulingGates"].empty() || !spec["resourceClaims"].empty();
  return result;
}

}  // namespace

std::int64_t priority_of_class(const Field& name, const Reading& reading) {
  const std::string text = name.empty() ? reading.survey.default_class : name.rendered_text();
  if (text == "system-cluster-critical") return kClusterCritical;
  if (text == "system-node-critical") return kClusterCritical + 1000;
  const auto& classes = reading.survey.priority_classes;
  if (const auto known = classes.find(text); known != classes.end()) return known->second;
  const std::string remark = fmt::format("the priority class {} is not in the input, so the priority is 0", text);
  // Made-up nodes have room for all, so it then takes an autoscaler or a descheduler to look at priorities.
  const Survey& survey = reading.survey;
  if (survey.is_self_contained) return 0;
  if (survey.node_label_keys || survey.has_autoscaler || survey.needs_preferences) {
    reading.doubt(name.span(), remark, "PriorityClass/" + text, Sway::Places);
  } else {
    assume_once(printable(fmt::format("The priority class {} exists, and nothing turns on its value.", text)),
                reading.notes);
  }
  return 0;
}

std::vector<Field> all_containers(const Field& pod_spec) {
  std::vector<Field> containers = pod_spec["containers"].items();
  std::ranges::copy(pod_spec["initContainers"].items(), std::back_inserter(containers));
  return containers;
}

bool has_a_foreign_finalizer(const Field& pod) {
  return std::ranges::any_of(pod["metadata"]["finalizers"].texts(),
                             [](const std::string& name) { return name != "batch.kubernetes.io/job-tracking"; });
}

void report_finalizers(const Field& pod, const Reading& reading) {
  const Field field = pod["metadata"]["finalizers"];
  if (has_a_foreign_finalizer(pod))
    reading.doubt(field.key_span(), field.path() + " is not modelled, and can keep a deleted pod for ever");
}

PodTemplate read_admitted_pod(const Field& pod, const Reading& reading) { return read_pod(pod, {}, reading, {}); }

PodTemplate read_pod_template(const Field& pod, const Reading& reading, const Labels& added) {
  const Object& object = reading.object;
  const bool is_stored =
      object.is("", "Pod") && reading.principal == nullptr && !reading.applied_by && object.is_stamped();
  const auto ranges = reading.survey.limit_ranges.find(object.origin.name_space);
  const bool has_ranges = !is_stored && ranges != reading.survey.limit_ranges.end();
  PodTemplate result = read_pod(pod, has_ranges ? ranges->second : std::vector<Limit>(), reading, added);
  const Field spec = pod["spec"];
  read_pod_claims(spec, reading, result);
  read_conduct(pod, reading, result);
  result.listeners = read_listeners(spec, reading);
  result.priority_class = spec["priorityClassName"].text(reading.survey.default_class);
  result.names_namespaces = names_namespaces(spec["affinity"]);
  if (!is_stored) {
    if (result.refusal.empty()) result.refusal = security_objection(pod, result, reading);
    read_referents(spec, reading, result);
  }
  report_unmodelled_parts(pod, result, reading);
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
