#include "kube/objects/workloads/dumps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "base/text.hpp"
#include "kube/objects/pods/pod_drift.hpp"
#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/relations.hpp"

namespace kr::kube {
namespace {

constexpr const char* kTemplateHash = "pod-template-hash";

std::string label_of(const Object& object, const char* key) { return object.root["metadata"]["labels"][key].text(); }

// RFC 3339 in UTC, so that the order of the texts is that of the times.
std::string creation_time(const Revision& revision) {
  return revision.source->root["metadata"]["creationTimestamp"].text();
}

std::string phase_of(const Object& pod) {
  return pod.root["status"]["phase"].one_of({"Pending", "Running", "Succeeded", "Failed", "Unknown"});
}

bool is_stuck(const Object& pod) {
  constexpr std::array kReasons{"CrashLoopBackOff",     "ImagePullBackOff", "ErrImagePull",
                                "ErrImageNeverPull",    "InvalidImageName", "CreateContainerConfigError",
                                "CreateContainerError", "RunContainerError"};
  const auto waits_in_vain = [&](const Field& container) {
    return std::ranges::count(kReasons, container["state"]["waiting"]["reason"].text()) > 0;
  };
  return std::ranges::any_of(container_statuses(pod.root["status"]), waits_in_vain);
}

// The controller makes no ReplicaSet for a paused Deployment, though it keeps one that is there.
bool is_created_paused(const Object& app, const Owners& owners) {
  const auto counts_pods = [&](const char* key) { return app.root["status"][key].integer().value_or(0) > 0; };
  return app.root["spec"]["paused"].boolean() && owners.dependents_of(app).empty() &&
         std::ranges::none_of(std::array{"replicas", "updatedReplicas", "readyReplicas", "availableReplicas"},
                              counts_pods);
}

std::vector<const Object*> unfinished_pods(const Reading& owner, const Owners& owners) {
  std::vector<const Object*> pods;
  for (const Object& object : owners.dependents_of(owner.object)) {
    if (object.is("", "Pod") && !has_finished(object)) pods.push_back(&object);
  }
  return pods;
}

std::set<std::string> images_of(const Field& pod) {
  std::set<std::string> images;
  for (const Field& container : all_containers(pod["spec"])) {
    if (!container["image"].empty()) images.insert(container["image"].text());
  }
  return images;
}

// Whether the app's status says that the pod has its latest template. Nothing if it does not say, or is out of date.
std::optional<bool> is_said_to_be_latest(const Object& pod, AppKind kind, const Field& app) {
  const Field status = app["status"];
  if (status["observedGeneration"] && status["observedGeneration"].text() != app["metadata"]["generation"].text())
    return {};
  if (kind == AppKind::StatefulSet && !status["updateRevision"].empty()) {
    return status["updateRevision"].text() == label_of(pod, "controller-revision-hash");
  }
  if (const Field latest = app["metadata"]["annotations"]["deprecated.daemonset.template.generation"]) {
    if (label_of(pod, "pod-template-generation") == latest.text()) return true;
  }
  for (const Field& condition : status["conditions"].items()) {
    // ReplicaSet "web-6d4cf56db6" has successfully progressed.
    const std::string message = condition["message"].text();
    if (condition["type"].text() != "Progressing" || message.find('"') == std::string::npos) continue;
    return message.find(fmt::format("\"{}\"", controller_of(pod.root["metadata"])["name"].text())) != std::string::npos;
  }
  return {};
}

// Pods whose template is in no object of the input, grouped by it, oldest first.
std::vector<Revision> revisions_in(const std::vector<const Object*>& pods, AppKind kind) {
  std::vector<Revision> revisions;
  for (const Object* pod : pods) {
    const std::string hash = label_of(*pod, kind == AppKind::Deployment ? kTemplateHash : "controller-revision-hash");
    auto revision = std::ranges::find_if(revisions, [&](const Revision& known) {
      return known.hash == hash && (!hash.empty() || images_of(known.source->root) == images_of(pod->root));
    });
    if (revision == revisions.end()) revision = revisions.insert(revision, {pod, hash});
    revision->pods.push_back(pod);
    if (!read_present_pod(*pod).terminating) ++revision->replicas;
  }
  std::ranges::stable_sort(revisions, {}, creation_time);
  return revisions;
}

// Failing the status, it is the newest that has the template's images. Admission may have added others.
std::optional<Revision> take_latest(std::vector<Revision>& revisions, AppKind kind, const Field& app) {
  const std::set<std::string> images = images_of(app["spec"]["template"]);
  auto latest = revisions.end();
  for (auto revision = revisions.begin(); revision != revisions.end(); ++revision) {
    const std::optional<bool> said = is_said_to_be_latest(*revision->source, kind, app);
    if (said.value_or(std::ranges::includes(images_of(revision->source->root), images))) latest = revision;
    if (said.value_or(false)) break;
  }
  if (latest == revisions.end()) return {};
  Revision taken = std::move(*latest);
  revisions.erase(latest);
  return taken;
}

// The controller would make such a pod again just as it is.
void drop_unbound_daemons(std::vector<const Object*>& pods, const Reading& reading) {
  std::erase_if(pods, [&](const Object* pod) {
    const bool is_unbound = pod->root["spec"]["nodeName"].empty();
    if (is_unbound) reading.of(*pod).ignore_object("it has no node yet; its DaemonSet makes it afresh");
    return is_unbound;
  });
}

std::int64_t ordinal_of(const Object& pod, const Object& stateful_set) {
  constexpr std::int64_t kLargestOrdinal = 1'000'000;
  const std::string prefix = stateful_set.origin.name + "-";
  const std::string& name = pod.origin.name;
  const std::int64_t first = stateful_set.root["spec"]["ordinals"]["start"].integer().value_or(0);
  const std::int64_t number = name.starts_with(prefix) ? parse_integer(name.substr(prefix.size())).value_or(-1) : -1;
  if (number < first || number - first > kLargestOrdinal) {
    pod.root["metadata"]["name"].fail("bad-value",
                                      fmt::format("must be {}N, with one of its StatefulSet's ordinals", prefix));
  }
  return number - first;
}

// Pods that all request more than their template have had it added at admission, as their replacements will.
void take_requests(const std::vector<Resources>& of_pods, const Object& odd_one, const Reading& reading,
                   Workload& workload) {
  const Resources& usual = of_pods.front();
  const bool are_alike = std::ranges::count(of_pods, usual) == std::ssize(of_pods);
  const auto is_kept = [&](const auto& request) { return amount_of(usual, request.first) >= request.second; };
  if (!are_alike || !std::ranges::all_of(workload.pod.requests, is_kept)) {
    return reading.doubt(
        reading.object.root.span(),
        fmt::format("not all its pods, such as {}, request what their template does, which is not modelled",
                    odd_one.origin.name),
        {}, Sway::Places);
  }
  for (const auto& [resource, amount] : usual)
    workload.added_requests[resource] = amount - amount_of(workload.pod.requests, resource);
  workload.pod.requests = usual;
  reading.notes.assumptions.push_back(remark_on(
      reading.object.origin, "its pods request more than their template does, and new ones are taken to as well."));
}

// Likewise for what a quota reads. The LimitRange or the webhook that has added it need not be in the dump.
void take_limits(const PodTemplate& own, Workload& workload) {
  for (const auto& [resource, amount] : own.limits) {
    const std::int64_t more = amount - amount_of(workload.pod.limits, resource);
    if (more <= 0) continue;
    workload.added_limits[resource] += more;
    workload.pod.limits[resource] = amount;
  }
  std::erase_if(workload.pod.unstated, [&](const std::string& each) { return !own.unstated.contains(each); });
}

}  // namespace

bool has_finished(const Object& pod) { return phase_of(pod) == "Succeeded" || phase_of(pod) == "Failed"; }

std::vector<Field> container_statuses(const Field& pod_status) {
  std::vector<Field> statuses = pod_status["containerStatuses"].items();
  std::ranges::copy(pod_status["initContainerStatuses"].items(), std::back_inserter(statuses));
  return statuses;
}

bool is_same_template(const Field& a, const Field& b) {
  const auto labels = [](const Field& pod) {
    Labels all = read_labels(pod["metadata"]["labels"]);
    all.erase(kTemplateHash);
    return all;
  };
  return labels(a) == labels(b) && a["metadata"]["annotations"].same_as(b["metadata"]["annotations"]) &&
         a["spec"].same_as(b["spec"]);
}

std::vector<Revision> revisions_of(const App& app, const Reading& reading, const Owners& owners) {
  const Object& object = reading.object;
  std::vector<const Object*> pods = unfinished_pods(reading, owners);
  if (app.kind == AppKind::ReplicaSet) return {{&object, {}, app.replicas, pods}};
  if (app.kind == AppKind::DaemonSet) drop_unbound_daemons(pods, reading);

  std::vector<Revision> revisions;
  std::optional<Revision> latest;
  for (const Object& owned : owners.dependents_of(object)) {
    if (!owned.is("apps", "ReplicaSet")) continue;
    const Field spec = owned.root["spec"];
    Revision revision{&owned, label_of(owned, kTemplateHash), spec["replicas"].integer().value_or(1),
                      unfinished_pods(reading.of(owned), owners)};
    if (!latest && is_same_template(spec["template"], object.root["spec"]["template"])) {
      latest = std::move(revision);
    } else if (revision.replicas > 0 || !revision.pods.empty()) {
      revisions.push_back(std::move(revision));
    }
  }
  std::vector<Revision> inferred = revisions_in(pods, app.kind);
  const bool has_replica_set = latest.has_value();
  if (!latest) latest = take_latest(inferred, app.kind, object.root);
  revisions.insert(revisions.end(), inferred.begin(), inferred.end());
  std::ranges::stable_sort(revisions, {}, creation_time);

  Revision own = latest.value_or(Revision{});
  own.source = &object;
  if (app.kind != AppKind::Deployment || (revisions.empty() && !has_replica_set)) own.replicas = app.replicas;
  if (app.kind == AppKind::Deployment && is_created_paused(object, owners)) own.replicas = 0;
  revisions.push_back(std::move(own));
  return revisions;
}

PresentPod read_present_pod(const Object& pod) {
  PresentPod present{.name = pod.origin.name,
                     .node_name = pod.root["spec"]["nodeName"].text(),
                     .stuck = is_stuck(pod),
                     .terminating = !pod.root["metadata"]["deletionTimestamp"].empty()};
  present.running = phase_of(pod) == "Running" && !present.node_name.empty();
  // A status that is written by hand may give only the phase.
  present.ready = present.running && !present.stuck;
  for (const Field& condition : pod.root["status"]["conditions"].items()) {
    if (condition["type"].text() == "Ready" && condition["status"].text() != "True") present.ready = false;
  }
  return present;
}

void add_present_pods(const std::vector<const Object*>& pods, const Reading& reading, Workload& workload) {
  std::vector<Resources> requests;
  const Object* odd_one = nullptr;
  for (const Object* pod : pods) {
    pod->require_name();
    PresentPod present = read_present_pod(*pod);
    if (workload.owner_kind == "StatefulSet") present.ordinal = ordinal_of(*pod, reading.object);
    workload.present.push_back(std::move(present));
    report_finalizers(pod->root, reading.of(*pod));

    Notes unheard;
    PodTemplate own = read_admitted_pod(pod->root, {*pod, reading.kubernetes, unheard, {}, reading.survey});
    if (odd_one == nullptr && own.requests != workload.pod.requests) odd_one = pod;
    requests.push_back(std::move(own.requests));
    take_limits(own, workload);
    doubt_drift(own, workload, reading.of(*pod));
    for (Toleration& toleration : own.tolerations) {
      if (std::ranges::count(workload.live_tolerations, toleration) == 0)
        workload.live_tolerations.push_back(std::move(toleration));
    }
  }
  if (odd_one != nullptr) take_requests(requests, *odd_one, reading, workload);
}

void add_job_progress(const Reading& reading, const Owners& owners, Workload& workload) {
  if (!workload.job) return;
  Job& job = *workload.job;
  std::vector<const Object*> unfinished;
  std::map<std::string, std::int64_t> in_phase;
  std::int64_t counted_early = 0;
  for (const Object& pod : owners.dependents_of(reading.object)) {
    ++in_phase[phase_of(pod)];
    if (has_finished(pod)) continue;
    unfinished.push_back(&pod);
    const Field metadata = pod.root["metadata"];
    if (metadata["deletionTimestamp"] && metadata["finalizers"].empty()) ++counted_early;
  }
  // The controller counts a terminating pod as failed, and then lets go of it. The model will count it for itself.
  if (job.replaces_only_failed || reading.kubernetes < release(1, 26)) counted_early = 0;
  // The status can be behind the pods, but a failure policy may have excused some of them.
  const Field status = reading.object.root["status"];
  job.succeeded = std::max(status["succeeded"].integer().value_or(0), in_phase["Succeeded"]);
  job.failed =
      std::max(status["failed"].integer().value_or(0) - counted_early, job.has_failure_policy ? 0 : in_phase["Failed"]);
  add_present_pods(unfinished, reading, workload);
  if (job.active_deadline != kUnbounded && status["startTime"]) {
    reading.ignore(status["startTime"].key_span(), "status.startTime is not modelled, so the deadline starts afresh");
  }
}

void ignore_dependents(const Reading& reading, const Owners& owners) {
  const Origin& owner = reading.object.origin;
  for (const Object& object : owners.dependents_of(reading.object)) {
    reading.of(object).ignore_object(fmt::format("its owner, {} {}, is not", owner.kind, owner.name));
    ignore_dependents(reading.of(object), owners);
  }
}

}  // namespace kr::kube
