#include "kube/objects/pods/conduct.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "base/text.hpp"
#include "kube/objects/pods/pod_doubts.hpp"
#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/pods/probes.hpp"
#include "kube/objects/references.hpp"
#include "kube/objects/workloads/owners.hpp"

namespace kr::kube {
namespace {

constexpr const char* kReadyAfter = "kuberace/ready-after";
constexpr const char* kReadyWhen = "kuberace/ready-when";
constexpr const char* kNeeds = "kuberace/needs";
constexpr const char* kNeverExits = "kuberace/never-exits";
constexpr const char* kFormOfNeeds =
    "write KIND/NAME or KIND/NAMESPACE/NAME, of a Job, Deployment, ReplicaSet, StatefulSet or DaemonSet";

// "kuberace/needs" for that, and for "kuberace.io/needs" and the like. Empty for any other key.
std::string conduct_meant_by(const std::string& key) {
  const size_t slash = key.find('/');
  if (slash == std::string::npos || !boost::icontains(key.substr(0, slash), "kuberace")) return {};
  const std::string meant = "kuberace" + key.substr(slash);
  return is_one_of(meant, {kNeeds, kNeverExits, kReadyAfter, kReadyWhen}) ? meant : "";
}

// Those of the workload, and then those of the templates inside it.
class Annotations {
 public:
  Annotations(const Field& pod, const Object& workload) {
    for (const Field& holder : {workload.root, workload.root["spec"]["jobTemplate"], pod}) {
      for (const Field& annotation : holder["metadata"]["annotations"].members()) {
        if (annotation.key().starts_with("kuberace/") || !conduct_meant_by(annotation.key()).empty()) add(annotation);
      }
    }
  }

  [[nodiscard]] std::optional<Field> operator[](const char* key) const {
    const auto found = found_.find(key);
    return found == found_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  void add(const Field& annotation) {
    static const std::vector<std::string> known{kNeeds,
                                                kNeverExits,
                                                kReadyAfter,
                                                kReadyWhen,
                                                "kuberace/template",
                                                "kuberace/startup-cpu",
                                                "kuberace/startup-time"};
    if (std::ranges::count(known, annotation.key()) == 0) {
      refuse("unknown-key", fmt::format("there is no annotation {}", annotation.key()), annotation.key_span(),
             suggest_or_list(annotation.key(), known, "annotations"));
    }
    found_.emplace(annotation.key(), annotation);
  }

  std::map<std::string, Field> found_;
};

Millis read_ready_after(const Field& annotation) {
  const std::optional<Millis> time = parse_go_duration(annotation.text());
  if (!time || *time > kLongestDuration / 2)
    annotation.fail("bad-value", "must be a duration, not " + annotation.shown(), "write it as 45s, 2m or 1m30s");
  return *time;
}

ReadyWhen read_ready_when(const Field& annotation, const std::string& kind) {
  const std::string choice = annotation.text();
  if (choice != "quorum" && choice != "leader")
    annotation.fail("bad-value", "must be quorum or leader, not " + annotation.shown());
  if (kind == "DaemonSet" || kind == "Job" || kind == "CronJob" || kind == "Pod")
    annotation.fail("bad-value", "must not be on a " + kind, "it is for a Deployment, a ReplicaSet or a StatefulSet");
  return choice == "quorum" ? ReadyWhen::Quorum : ReadyWhen::Leader;
}

// Before 1.29 the API server drops the field that makes an init container a sidecar.
bool is_sidecar(const Field& init_container, const Reading& reading) {
  return init_container["restartPolicy"].text() == "Always" && reading.kubernetes >= release(1, 29);
}

// The kubelet stops a sidecar once the other containers have ended. An older template may lack the container.
void read_never_exits(const Field& annotation, const Field& spec, const Reading& reading, PodTemplate& result) {
  const std::string name = annotation.text();
  std::vector<std::string> names;
  for (const Field& container : all_containers(spec)) names.push_back(container["name"].text());
  const auto place = std::ranges::find(names, name) - names.begin();
  const auto ordinary = std::ssize(spec["containers"].items());
  if (place < ordinary) {
    if (result.restart_policy != "Always") result.conduct.never_exits = name;
  } else if (place < std::ssize(names)) {
    if (!is_sidecar(spec["initContainers"].items()[place - ordinary], reading))
      result.start_obstacle = printable(fmt::format("its init container {} never exits", name));
  } else if (reading.principal == nullptr || reading.principal == &reading.object) {
    annotation.fail("bad-value", "must name one of the pod's containers, not " + annotation.shown(),
                    suggest_or_list(name, names, "containers"));
  }
}

void note_lost_sidecars(const Field& spec, const Reading& reading, PodTemplate& result) {
  for (const Field& container : spec["initContainers"].items()) {
    if (container["restartPolicy"].text() != "Always" || is_sidecar(container, reading)) continue;
    result.start_obstacle = printable(fmt::format(
        "its sidecar {} is an init container before Kubernetes 1.29, and never exits", container["name"].text()));
  }
}

bool has_succeeded(const Object& job) {
  return std::ranges::any_of(job.root["status"]["conditions"].items(), [](const Field& condition) {
    return condition["type"].text() == "Complete" && condition["status"].text() == "True";
  });
}

class Providers {
 public:
  Providers(const std::vector<Object>& objects, const Cluster& cluster) : candidates_(named_objects(cluster)) {
    std::set<Identity> followed;
    for (const Origin& origin : candidates_) followed.insert(identity_of(origin));
    for (const Object& object : objects) {
      if (object.is_stamped()) stored_.insert(identity_of(object.origin));
      // A Job that is complete is left out, and a DaemonSet that only takes room is sure to run.
      const bool is_there = (object.is("batch", "Job") && has_succeeded(object)) || object.is("apps", "DaemonSet");
      if (is_there && !followed.contains(identity_of(object.origin)) && met_.insert(identity_of(object.origin)).second)
        candidates_.push_back(object.origin);
    }
    std::erase_if(candidates_, [](const Origin& origin) { return !is_a_provider(origin.kind); });
  }

  // Nothing if the need is met from the start. One in the workload's own namespace comes first.
  [[nodiscard]] std::optional<Origin> find(const Workload& workload, const Setting& need, Notes& notes) const {
    const size_t slash = need.text.find('/');
    const std::string kind = need.text.substr(0, slash);
    const std::string name = slash == std::string::npos ? "" : need.text.substr(slash + 1);
    if (name.empty() || !is_a_provider(kind))
      refuse("bad-value", fmt::format("{} cannot be '{}'", kNeeds, need.text), need.span, kFormOfNeeds);
    const auto is_named = [&](const Origin& each) { return names_object(name, each) && names_kind(kind, each.kind); };
    const auto nearby = std::ranges::find_if(candidates_, [&](const Origin& each) {
      return each.name_space == workload.origin.name_space && is_named(each);
    });
    const bool is_live =
        stored_.contains(identity_of(workload.origin)) || std::ranges::any_of(workload.present, &PresentPod::running);
    if (is_live && names_kind(kind, "Job") && std::ranges::none_of(candidates_, is_named)) {
      assume_once(printable(fmt::format("The Job {} is not in the dump, so it has succeeded and been deleted.", name)),
                  notes);
      return {};
    }
    const Origin found = nearby != candidates_.end() ? *nearby : find_object(need, candidates_);
    if (is_same_name(found, workload.origin))
      refuse("bad-value", fmt::format("{} names its own workload", kNeeds), need.span, kFormOfNeeds);
    return met_.contains(identity_of(found)) ? std::nullopt : std::optional(found);
  }

 private:
  static bool is_a_provider(const std::string& kind) {
    return std::ranges::any_of(
        std::array{"Job", "Deployment", "ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet"},
        [&](const char* each) { return names_kind(kind, each); });
  }

  std::vector<Origin> candidates_;
  std::set<Identity> met_;
  std::set<Identity> stored_;
};

}  // namespace

void read_conduct(const Field& pod, const Reading& reading, PodTemplate& result) {
  const Object& workload = reading.principal == nullptr ? reading.object : *reading.principal;
  const Annotations annotations(pod, workload);
  const Field spec = pod["spec"];
  Conduct& conduct = result.conduct;
  note_lost_sidecars(spec, reading, result);
  if (const auto annotation = annotations[kReadyAfter]) conduct.ready_after = read_ready_after(*annotation);
  // A Pod has it from the template of its owner, which is not in the input.
  const bool is_a_replica = workload.is("", "Pod") && controller_of(workload.root["metadata"]);
  if (const auto annotation = annotations[kReadyWhen]; annotation && !is_a_replica)
    conduct.ready_when = read_ready_when(*annotation, workload.origin.kind);
  if (const auto annotation = annotations[kNeverExits]) {
    read_never_exits(*annotation, spec, reading, result);
    conduct.says_what_never_exits = true;
  }
  if (const auto annotation = annotations[kNeeds]) {
    conduct.need_as_written = {annotation->text(), annotation->span()};
    conduct.has_init_containers = std::ranges::any_of(
        spec["initContainers"].items(), [&](const Field& container) { return !is_sidecar(container, reading); });
  }
  read_probes(spec, reading, result);
}

// Controllers copy a workload's annotations to what they make, such as its ControllerRevisions.
void refuse_misplaced_conduct(const Object& object) {
  if (is_workload_kind(object.origin.kind) || object.is_stamped()) return;
  const Field metadata = object.root["metadata"];
  if (!metadata["annotations"].is_mapping() || metadata["ownerReferences"]) return;
  for (const Field& annotation : metadata["annotations"].members()) {
    const std::string meant = conduct_meant_by(annotation.key());
    if (meant.empty()) continue;
    refuse("unknown-key", fmt::format("{} says nothing on a {}", annotation.key(), object.origin.kind),
           annotation.key_span(), fmt::format("put {} on a workload, or on its pod template", meant));
  }
}

void link_needs(const std::vector<Object>& objects, Cluster& cluster, Notes& notes) {
  std::optional<Providers> providers;
  for (Workload& workload : cluster.workloads) {
    Conduct& conduct = workload.pod.conduct;
    if (!conduct.need_as_written) continue;
    if (!providers) providers.emplace(objects, cluster);
    conduct.need = providers->find(workload, *conduct.need_as_written, notes);
  }
}

}  // namespace kr::kube
