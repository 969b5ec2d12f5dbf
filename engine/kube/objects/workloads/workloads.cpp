#include "kube/objects/workloads/workloads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/workloads/daemons.hpp"
#include "kube/objects/workloads/dumps.hpp"
#include "kube/objects/workloads/jobs.hpp"
#include "kube/objects/workloads/template_annotation.hpp"

namespace kr::kube {
namespace {

void add_pod(const Reading& reading, const Owners& owners, Cluster& cluster) {
  const Field& root = reading.object.root;
  const Origin& origin = reading.object.origin;
  if (has_finished(reading.object) || is_being_deleted(reading)) return;

  const Field owner = controller_of(root["metadata"]);
  const std::string owner_kind = owner["kind"].text();
  const std::string owner_name = owner["name"].text();
  if (owner_kind != "DaemonSet" && owners.owner_of(reading.object) != nullptr) {
    return reading.ignore_object(fmt::format("{} {} stands for its pods", owner_kind, owner_name));
  }

  PodTemplate pod = read_pod_template(root, reading);
  if (owner_kind == "DaemonSet") {
    cluster.daemons.push_back({origin, std::move(pod), origin.name_space + "/" + owner_name, true});
  } else if (owner_kind == "Node" || root["metadata"]["annotations"]["kubernetes.io/config.mirror"]) {
    if (pod.node_name.empty()) root["spec"]["nodeName"].fail("missing-field", "is required in a mirror pod");
    cluster.daemons.push_back({origin, std::move(pod), {}, true});
  } else {
    if (!pod.refusal.empty())
      refuse("refused-pod", fmt::format("the API server would refuse Pod {}: {}", origin.name, pod.refusal),
             root.span());
    const size_t copies = template_count(reading.object);
    Workload workload{origin, std::move(pod), {}, owner_kind, owner_name, reading.applied_by};
    workload.is_template = copies > 0;
    // The API server drops the status of a pod that is applied.
    if (!reading.applied_by && !workload.is_template) workload.present.push_back(read_present_pod(reading.object));
    cluster.workloads.insert(cluster.workloads.end(), std::max<size_t>(copies, 1), workload);
  }
}

}  // namespace

std::string qualified_name(const Origin& origin) { return origin.name_space + "/" + origin.name; }

std::string with_suffix(const std::string& name, const std::string& suffix) {
  return name + (name.ends_with('-') ? "" : "-") + suffix;
}

bool is_being_deleted(const Reading& reading) {
  if (!reading.object.root["metadata"]["deletionTimestamp"]) return false;
  reading.ignore_object("it is being deleted");
  return true;
}

bool is_workload(const Object& object) {
  return object.is("", "Pod") || object.is("batch", "Job") || object.is("batch", "CronJob");
}

void add_workload(const Reading& reading, const Owners& owners, Cluster& cluster) {
  const Object& object = reading.object;
  object.require_name();
  if (object.is("", "Pod")) return add_pod(reading, owners, cluster);
  if (object.is("batch", "Job")) return add_job(reading, owners, cluster);
  add_cron_job(reading, cluster);
}

Resources daemon_requests(const std::vector<Daemon>& daemons, const Node& node) {
  Resources total;
  for (const Daemon* daemon : daemons_on(daemons, node)) add_to(total, daemon->pod.requests);
  return total;
}

}  // namespace kr::kube
