#include "kube/objects/guards/object_quotas.hpp"

#include <algorithm>

#include "kube/objects/references.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"
#include "kube/objects/storage/storage.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

// How much of one entry is taken already, and how much more is asked for.
class Demand {
 public:
  Demand(const Quota& quota, const Tenants& tenants, const Cluster& cluster)
      : quota_(quota), tenants_(tenants), cluster_(cluster) {}

  [[nodiscard]] bool is_too_much() const {
    return wanted_ > 0 && std::max<Wide>(stored_, quota_.used) + wanted_ > quota_.hard;
  }

  void add_objects() {
    const std::string plural = quota_.resource.substr(quota_.resource.find('/') + 1);
    for (const auto& [identity, object] : tenants_.objects) {
      if (names_kind(plural, object->origin.kind)) ++(object->is_stamped() ? stored_ : wanted_);
    }
  }

  // A load balancer has node ports too, unless it declines them.
  void add_exposed_services() {
    for (const auto& [identity, object] : tenants_.objects) {
      if (!object->is("", "Service")) continue;
      const Field spec = object->root["spec"];
      const bool is_balanced = spec["type"].text() == "LoadBalancer";
      const bool has_node_ports =
          is_balanced ? spec["allocateLoadBalancerNodePorts"].text() != "false" : spec["type"].text() == "NodePort";
      Wide& total = object->is_stamped() ? stored_ : wanted_;
      if (quota_.resource == "services.loadbalancers" && is_balanced) ++total;
      if (quota_.resource == "services.nodeports" && has_node_ports) total += std::ssize(spec["ports"].items());
    }
  }

  void add_claims() {
    for (const auto& [identity, object] : tenants_.objects) {
      if (!object->is("", "PersistentVolumeClaim")) continue;
      (object->is_stamped() ? stored_ : wanted_) += cost_of(cluster_.storage.claims.at(qualified_name(object->origin)));
    }
    std::set<size_t> apps;
    for (const size_t index : tenants_.workloads) {
      const Workload& workload = cluster_.workloads[index];
      for (const ClaimRequest& claim : workload.pod.ephemeral_claims)
        wanted_ += cost_of(claim) * lasting_pods(cluster_, index);
      if (workload.of_app && apps.insert(workload.of_app->app).second) add_claims_of_ordinals(workload);
    }
  }

  // A Deployment makes one for each new template, and deletes an old one only afterwards.
  void add_replica_sets() {
    for (const size_t index : tenants_.workloads) {
      const Workload& workload = cluster_.workloads[index];
      if (workload.origin.kind == "Deployment" && workload.present.empty()) ++wanted_;
    }
  }

  void add_jobs_of_cron_jobs() {
    for (const size_t index : tenants_.workloads) {
      const Workload& workload = cluster_.workloads[index];
      if (workload.origin.kind == "CronJob") wanted_ += jobs_behind(workload);
    }
  }

  // Unlike pods, count/pods takes in those that have finished.
  void add_pods_if_any_finish() {
    const auto has_a_job = [&](size_t index) { return cluster_.workloads[index].job.has_value(); };
    if (std::ranges::none_of(tenants_.workloads, has_a_job)) return;
    for (const size_t index : tenants_.workloads) {
      const Workload& workload = cluster_.workloads[index];
      const std::optional<Job>& job = workload.job;
      wanted_ += job ? jobs_behind(workload) * (job->completions + job->parallelism + job->backoff_limit)
                     : std::max<std::int64_t>(slot_count(cluster_, index) - std::ssize(workload.present), 0);
    }
  }

 private:
  [[nodiscard]] Wide cost_of(const ClaimRequest& claim) const {
    const size_t infix = quota_.resource.find(".storageclass.storage.k8s.io/");
    if (infix != std::string::npos && cluster_.storage.class_of(claim) != quota_.resource.substr(0, infix)) return 0;
    return quota_.resource.ends_with("requests.storage") ? claim.size : 1;
  }

  // A pod that runs has its claims, whether the dump has them or not.
  void add_claims_of_ordinals(const Workload& workload) {
    const App& app = *app_of(cluster_, workload);
    std::set<std::int64_t> live;
    for (const PresentPod& pod : workload.present) live.insert(pod.ordinal);
    for (const ClaimRequest& from : workload.pod.claim_templates) {
      for (std::int64_t ordinal = 0; ordinal < std::min<std::int64_t>(most_replicas(app), kMostPods); ++ordinal) {
        if (!cluster_.storage.claims.contains(name_of_claim(from, app, ordinal)))
          (live.contains(ordinal) ? stored_ : wanted_) += cost_of(from);
      }
    }
  }

  // The first of a CronJob's slots answers for its history too.
  [[nodiscard]] Wide jobs_behind(const Workload& workload) const {
    const auto owner = tenants_.objects.find(identity_of(workload.origin));
    if (workload.origin.kind != "CronJob" || workload.job.value().slot > 0 || owner == tenants_.objects.end()) return 1;
    const Field spec = owner->second->root["spec"];
    return Wide{1} + spec["successfulJobsHistoryLimit"].integer().value_or(3) +
           spec["failedJobsHistoryLimit"].integer().value_or(1);
  }

  const Quota& quota_;
  const Tenants& tenants_;
  const Cluster& cluster_;
  Wide stored_ = 0;
  Wide wanted_ = 0;
};

}  // namespace

std::map<std::string, Tenants> tenants_by_namespace(const std::vector<Object>& objects, const Cluster& cluster) {
  std::map<std::string, Tenants> tenants;
  for (size_t index = 0; index < cluster.workloads.size(); ++index)
    tenants[cluster.workloads[index].origin.name_space].workloads.push_back(index);
  for (const Daemon& daemon : cluster.daemons) {
    const auto is_it = [&](const App& app) { return is_same_name(app.origin, daemon.origin); };
    if (daemon.origin.kind != "DaemonSet") continue;
    Tenants& its = tenants[daemon.origin.name_space];
    if (std::ranges::any_of(cluster.apps, is_it)) {
      its.set_aside.emplace(identity_of(daemon.origin), &daemon);
    } else {
      its.daemon_sets.push_back(&daemon);
    }
  }
  for (const Object& object : objects)
    tenants[object.origin.name_space].objects.emplace(identity_of(object.origin), &object);
  return tenants;
}

bool may_run_out_of_objects(const Quota& quota, const Tenants& tenants, const Cluster& cluster) {
  const std::string& resource = quota.resource;
  Demand demand(quota, tenants, cluster);
  if (resource.ends_with("requests.storage") || resource.ends_with("persistentvolumeclaims")) {
    demand.add_claims();
  } else if (resource.starts_with("services.")) {
    demand.add_exposed_services();
  } else if (resource == "count/pods") {
    demand.add_pods_if_any_finish();
  } else if (resource.starts_with("count/") || resource.find('.') == std::string::npos) {
    demand.add_objects();
  }
  if (resource == "count/replicasets.apps") demand.add_replica_sets();
  if (resource == "count/jobs.batch") demand.add_jobs_of_cron_jobs();
  return demand.is_too_much();
}

}  // namespace kr::kube
