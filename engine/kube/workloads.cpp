#include "kube/workloads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "kube/jobs.hpp"
#include "kube/pod_template.hpp"

namespace kr::kube {
namespace {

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

void add_pod(const Reading& reading, const Owners& owners, Cluster& cluster) {
  const Field& root = reading.object.root;
  const Origin& origin = reading.object.origin;
  const std::string phase = root["status"]["phase"].one_of({"Pending", "Running", "Succeeded", "Failed", "Unknown"});
  if (phase == "Succeeded" || phase == "Failed") return reading.ignore_object("it has finished");
  if (const std::string reason = obstacle(root, root["spec"]); !reason.empty()) return reading.ignore_object(reason);

  const Field owner = controller_of(root["metadata"]);
  const std::string owner_kind = owner["kind"].text();
  const std::string owner_name = owner["name"].text();
  if (owners.has(owner, "Job", origin.name_space)) {
    return reading.ignore_object(fmt::format("Job {} stands for its pods", owner_name));
  }

  PodTemplate pod = read_pod_template(root, reading);
  if (owner_kind == "DaemonSet") {
    cluster.daemons.push_back({origin, std::move(pod), origin.name_space + "/" + owner_name});
  } else if (owner_kind == "Node" || root["metadata"]["annotations"]["kubernetes.io/config.mirror"]) {
    if (pod.node_name.empty()) root["spec"]["nodeName"].fail("missing-field", "is required in a mirror pod");
    cluster.daemons.push_back({origin, std::move(pod)});
  } else {
    if (owner) {
      reading.ignore(owner.span(), fmt::format("its owner, {} {}, is not modelled, so nothing replaces the pod",
                                               owner_kind, owner_name));
    }
    // The API server drops the status of a pod that is applied.
    const bool running = phase == "Running" && !pod.node_name.empty() && !reading.applied_by;
    cluster.workloads.push_back({origin, std::move(pod), {}, owner_kind, owner_name, running, reading.applied_by});
  }
}

void add_daemon_set(const Reading& reading, Cluster& cluster) {
  const Field& root = reading.object.root;
  const Field pod_field = root["spec"]["template"].required();
  if (const std::string reason = obstacle(root, pod_field["spec"]); !reason.empty()) {
    return reading.ignore_object(reason);
  }
  PodTemplate pod = read_pod_template(pod_field, reading);
  if (pod.restart_policy != "Always") {
    pod_field["spec"]["restartPolicy"].fail("bad-value", "must be Always in a DaemonSet");
  }
  if (pod.active_deadline != kUnbounded) {
    pod_field["spec"]["activeDeadlineSeconds"].fail("bad-value", "must not be set in a DaemonSet");
  }
  add_daemon_tolerations(pod, pod_field["spec"]["hostNetwork"].boolean());
  cluster.daemons.push_back({reading.object.origin, std::move(pod), qualified_name(reading.object.origin)});
}

}  // namespace

std::string qualified_name(const Origin& origin) { return origin.name_space + "/" + origin.name; }

std::string with_suffix(const std::string& name, const std::string& suffix) {
  return name + (name.ends_with('-') ? "" : "-") + suffix;
}

void Owners::add(const std::vector<Object>& objects) {
  for (const Object& object : objects) {
    if (object.group == "batch") identities_.emplace(object.origin.kind, object.origin.name_space, object.origin.name);
  }
}

bool Owners::has(const Field& owner_reference, const std::string& kind, const std::string& name_space) const {
  return owner_reference["kind"].text() == kind &&
         identities_.contains({kind, name_space, owner_reference["name"].text()});
}

Field controller_of(const Field& metadata) {
  for (const Field& owner : metadata["ownerReferences"].items()) {
    if (owner["controller"].boolean()) return owner;
  }
  return {};
}

std::string obstacle(const Field& root, const Field& pod_spec) {
  if (root["metadata"]["deletionTimestamp"]) return "it is being deleted";
  const std::string scheduler = pod_spec["schedulerName"].text("default-scheduler");
  if (scheduler != "default-scheduler" && pod_spec["nodeName"].empty()) return "its scheduler is " + scheduler;
  return {};
}

bool is_workload(const Object& object) {
  return object.is("", "Pod") || object.is("batch", "Job") || object.is("batch", "CronJob") ||
         object.is("apps", "DaemonSet");
}

void add_workload(const Reading& reading, const Owners& owners, Cluster& cluster) {
  const Object& object = reading.object;
  object.require_name();
  if (object.is("", "Pod")) return add_pod(reading, owners, cluster);
  if (object.is("batch", "Job")) return add_job(reading, owners, cluster);
  if (object.is("batch", "CronJob")) return add_cron_job(reading, cluster);
  add_daemon_set(reading, cluster);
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
