#include "kube/workloads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "kube/pod_template.hpp"

namespace kr::kube {
namespace {

// Why the model cannot stand for this object at all, or nothing.
std::string obstacle(const Field& root, const Field& pod_spec) {
  if (root["metadata"]["deletionTimestamp"]) return "it is being deleted";
  const std::string scheduler = pod_spec["schedulerName"].text("default-scheduler");
  if (scheduler != "default-scheduler" && pod_spec["nodeName"].empty()) return "its scheduler is " + scheduler;
  return {};
}

std::string job_obstacle(const Field& root) {
  for (const Field& condition : root["status"]["conditions"].items()) {
    const std::string type = condition["type"].text();
    if ((type == "Complete" || type == "Failed") && condition["status"].text() == "True") return "it has finished";
  }
  const Field manager = root["spec"]["managedBy"];
  if (!manager.empty() && manager.text() != "kubernetes.io/job-controller") {
    return "it is managed by " + manager.text();
  }
  return obstacle(root, root["spec"]["template"]["spec"]);
}

bool replaces_only_failed(const Field& spec, const Reading& reading) {
  const Field replacement = spec["podReplacementPolicy"];
  const std::string choice = replacement.one_of({"TerminatingOrFailed", "Failed"});
  const Field failure_policy = spec["podFailurePolicy"];
  if (!reading.honours(failure_policy, release(1, 26))) {
    return choice == "Failed" && reading.honours(replacement, release(1, 29));
  }
  if (const Field restart = spec["template"]["spec"]["restartPolicy"]; restart.text() != "Never") {
    restart.fail("bad-value", "must be Never when there is a podFailurePolicy");
  }
  if (choice == "TerminatingOrFailed") replacement.fail("bad-value", "must be Failed when there is a podFailurePolicy");
  reading.ignore_field(failure_policy["rules"]);
  return true;
}

Job read_job_spec(const Field& spec, const Reading& reading) {
  constexpr std::int64_t kDefaultBackoffLimit = 6;
  const std::optional<std::int64_t> parallelism = spec["parallelism"].integer();
  const std::optional<std::int64_t> completions = spec["completions"].integer();
  const bool suspended = spec["suspend"].boolean() && reading.honours(spec["suspend"], release(1, 22));
  if (spec["completionMode"].one_of({"NonIndexed", "Indexed"}) == "Indexed") {
    reading.ignore(spec["completionMode"].span(), "spec.completionMode Indexed is not modelled");
  }
  reading.ignore_all_but(
      spec, {"backoffLimit", "completionMode", "completions", "managedBy", "manualSelector", "parallelism",
             "podFailurePolicy", "podReplacementPolicy", "selector", "suspend", "template", "ttlSecondsAfterFinished"});
  return {.parallelism = suspended ? 0 : parallelism.value_or(1),
          .completions = completions.value_or(parallelism.value_or(1)),
          .work_queue = parallelism && !completions,
          .backoff_limit = spec["backoffLimit"].integer().value_or(kDefaultBackoffLimit),
          .replaces_only_failed = replaces_only_failed(spec, reading)};
}

Field controller_of(const Field& metadata) {
  for (const Field& owner : metadata["ownerReferences"].items()) {
    if (owner["controller"].boolean()) return owner;
  }
  return {};
}

// AddOrUpdateDaemonPodTolerations.
void add_daemon_tolerations(PodTemplate& pod, bool host_network) {
  const auto tolerate = [&](const std::string& condition, const char* effect) {
    pod.tolerations.push_back({"node.kubernetes.io/" + condition, true, "", effect});
  };
  for (const char* condition : {"not-ready", "unreachable"}) tolerate(condition, "NoExecute");
  for (const char* condition : {"disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"}) {
    tolerate(condition, "NoSchedule");
  }
  if (host_network) tolerate("network-unavailable", "NoSchedule");
}

bool would_run_on(const PodTemplate& pod, const Node& node) {
  const auto tolerated = [&](const Taint& taint) {
    return taint.effect == "PreferNoSchedule" ||
           std::ranges::any_of(pod.tolerations, [&](const Toleration& given) { return given.tolerates(taint); });
  };
  return (pod.node_name.empty() || pod.node_name == node.name) && pod.selector.selects(node.name, node.labels) &&
         std::ranges::all_of(node.taints, tolerated);
}

std::int64_t pods_per_job(const Settings& settings) {
  constexpr std::int64_t kDefault = 3;  // These two repeat the declaration in models/cluster.kr.
  constexpr std::int64_t kMost = 16;
  const auto setting = settings.find("pods_per_job");
  if (setting == settings.end()) return kDefault;
  const std::optional<std::int64_t> count = parse_integer(setting->second.text);
  if (!count || *count < 1 || *count > kMost) {
    refuse("bad-value", fmt::format("pods_per_job must be from 1 to {}, not '{}'", kMost, setting->second.text),
           setting->second.span);
  }
  return *count;
}

// The namespace settles most clashes. A Pod named like a Job's slot, or a shared generateName, needs a number.
void make_names_distinct(std::vector<PodSlot>& slots, const std::vector<Workload>& workloads) {
  std::map<std::string, std::set<std::string>> namespaces;
  for (const PodSlot& slot : slots) namespaces[slot.name].insert(workloads[slot.workload].origin.name_space);
  std::set<size_t> clashing;
  for (const PodSlot& slot : slots) {
    if (namespaces[slot.name].size() > 1) clashing.insert(slot.workload);
  }
  std::map<std::string, int> uses;
  for (PodSlot& slot : slots) {
    if (clashing.contains(slot.workload)) slot.name.insert(0, workloads[slot.workload].origin.name_space + "/");
    if (const int use = ++uses[slot.name]; use > 1) slot.name += fmt::format("#{}", use);
  }
}

}  // namespace

std::string qualified_name(const Origin& origin) { return origin.name_space + "/" + origin.name; }

void add_job(const Reading& reading, Cluster& cluster) {
  const Field& root = reading.object.root;
  const Origin& origin = reading.object.origin;
  if (const std::string reason = job_obstacle(root); !reason.empty()) return reading.ignore_object(reason);

  const Field spec = root["spec"].required();
  PodTemplate pod = read_pod_template(spec["template"].required(), reading);
  if (!pod.runs_to_completion) {
    spec["template"]["spec"]["restartPolicy"].fail("bad-value", "must be Never or OnFailure in a Job");
  }
  if (!spec["manualSelector"].boolean()) {
    pod.labels.emplace("job-name", origin.name);
    if (reading.kubernetes >= release(1, 27)) pod.labels.emplace("batch.kubernetes.io/job-name", origin.name);
  }
  cluster.workloads.push_back({origin, std::move(pod), read_job_spec(spec, reading), "Job", origin.name});

  const Field status = root["status"];
  const auto counts = [&](const char* key) { return status[key].integer().value_or(0) > 0; };
  if (counts("active") || counts("succeeded") || counts("failed")) {
    reading.ignore(status.key_span(), "status is not modelled, so the Job starts afresh");
  }
}

void add_pod(const Reading& reading, const std::set<std::string>& jobs, Cluster& cluster) {
  const Field& root = reading.object.root;
  const Origin& origin = reading.object.origin;
  const std::string phase = root["status"]["phase"].one_of({"Pending", "Running", "Succeeded", "Failed", "Unknown"});
  if (phase == "Succeeded" || phase == "Failed") return reading.ignore_object("it has finished");
  if (const std::string reason = obstacle(root, root["spec"]); !reason.empty()) return reading.ignore_object(reason);

  const Field owner = controller_of(root["metadata"]);
  const std::string owner_kind = owner["kind"].text();
  const std::string owner_name = owner["name"].text();
  const std::string qualified_owner = origin.name_space + "/" + owner_name;
  if (owner_kind == "Job" && jobs.contains(qualified_owner)) {
    return reading.ignore_object(fmt::format("Job {} stands for its pods", owner_name));
  }

  PodTemplate pod = read_pod_template(root, reading);
  if (owner_kind == "DaemonSet") {
    cluster.daemons.push_back({origin, std::move(pod), qualified_owner});
  } else if (owner_kind == "Node" || root["metadata"]["annotations"]["kubernetes.io/config.mirror"]) {
    if (pod.node_name.empty()) root["spec"]["nodeName"].fail("missing-field", "is required in a mirror pod");
    cluster.daemons.push_back({origin, std::move(pod)});
  } else {
    if (owner) {
      reading.ignore(owner.span(), fmt::format("its owner, {} {}, is not modelled, so nothing replaces the pod",
                                               owner_kind, owner_name));
    }
    const bool running = phase == "Running" && !pod.node_name.empty();
    cluster.workloads.push_back({origin, std::move(pod), {}, owner_kind, owner_name, running});
  }
}

void add_daemon_set(const Reading& reading, Cluster& cluster) {
  const Field& root = reading.object.root;
  const Field pod_field = root["spec"]["template"].required();
  if (const std::string reason = obstacle(root, pod_field["spec"]); !reason.empty()) {
    return reading.ignore_object(reason);
  }
  PodTemplate pod = read_pod_template(pod_field, reading);
  if (pod.runs_to_completion) pod_field["spec"]["restartPolicy"].fail("bad-value", "must be Always in a DaemonSet");
  add_daemon_tolerations(pod, pod_field["spec"]["hostNetwork"].boolean());
  cluster.daemons.push_back({reading.object.origin, std::move(pod), qualified_name(reading.object.origin)});
}

std::vector<PodSlot> pod_slots(const std::vector<Workload>& workloads, const Settings& settings) {
  const std::int64_t most_per_job = pods_per_job(settings);
  std::vector<PodSlot> slots;
  for (size_t index = 0; index < workloads.size(); ++index) {
    const Workload& workload = workloads[index];
    if (!workload.job) {
      slots.push_back({workload.origin.name, index});
      continue;
    }
    // One more than it wants: a replacement starts while the old pod is still terminating.
    const std::int64_t wanted = std::min(workload.job->parallelism, workload.job->completions);
    const std::string& name = workload.origin.name;
    for (std::int64_t i = 0; i < std::min(wanted + 1, most_per_job); ++i) {
      slots.push_back({fmt::format("{}{}{}", name, name.ends_with('-') ? "" : "-", i), index});
    }
  }
  if (slots.size() > kMostSlots) {
    refuse("too-many-pods",
           fmt::format("these Jobs and Pods need {} pod slots, and the limit is {}", slots.size(), kMostSlots), {},
           "check fewer workloads at a time, or lower pods_per_job with --set");
  }
  make_names_distinct(slots, workloads);
  return slots;
}

Resources daemon_requests(const std::vector<Daemon>& daemons, const Node& node) {
  Resources total;
  std::set<std::string> present;
  // A bound Pod is there whatever the node's taints now say, and stands for its DaemonSet on that node.
  const auto is_bound_pod = [](const Daemon& daemon) {
    return daemon.origin.kind == "Pod" && !daemon.pod.node_name.empty();
  };
  for (const Daemon& daemon : daemons) {
    if (!is_bound_pod(daemon) || daemon.pod.node_name != node.name) continue;
    add_to(total, daemon.pod.requests);
    present.insert(daemon.daemon_set);
  }
  for (const Daemon& daemon : daemons) {
    if (!is_bound_pod(daemon) && would_run_on(daemon.pod, node) && present.insert(daemon.daemon_set).second) {
      add_to(total, daemon.pod.requests);
    }
  }
  return total;
}

}  // namespace kr::kube
