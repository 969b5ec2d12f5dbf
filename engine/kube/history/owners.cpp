#include "kube/history/owners.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "kube/objects/workloads/owners.hpp"

namespace kr::kube::history {
namespace {

// `JobPhase` in models/api.kr.
constexpr std::int64_t kNoJob = 0;
constexpr std::int64_t kFailingJob = 2;
constexpr std::int64_t kCompleteJob = 3;
constexpr std::int64_t kFailedJob = 4;

// A status is written after the controller has counted and decided, so the model may be ahead of it.
void check_status(const WatchEvent& before, const WatchEvent& now, size_t workload, Script& script) {
  for (const char* count : {"failed", "succeeded"}) {
    const std::int64_t pods = now["status"][count].integer().value_or(0);
    if (pods > before["status"][count].integer().value_or(0))
      script.check_at(now, fmt::format("has counted {} as {}", counted(pods, "pod"), count),
                      {workload_cell(workload, count), pods});
  }
  if (now.condition("FailureTarget") && !before.condition("FailureTarget"))
    script.check_at(now, "is to fail", {workload_cell(workload, "outcome"), 0, {kNoJob, kFailingJob}});
}

void end_job(const WatchEvent& job, size_t workload, Script& script) {
  const bool is_complete = static_cast<bool>(job.condition("Complete"));
  const bool is_deleted = !is_complete && !job.condition("Failed");
  Observation& observation = script.changes_at(job, is_deleted    ? "is deleted"
                                                    : is_complete ? "is Complete"
                                                                  : "has Failed");
  observation.changes.push_back({workload_cell(workload, "in_progress"), 0});
  observation.conditions.push_back({workload_cell(workload, "outcome"),
                                    0,
                                    {is_deleted    ? kNoJob
                                     : is_complete ? kCompleteJob
                                                   : kFailedJob}});
  if (is_deleted) allow_outside(observation, "remove_job");
}

void begin_job(const WatchEvent& job, size_t workload, Script& script) {
  Observation& observation = script.changes_at(job, "is created");
  observation.changes.push_back({workload_cell(workload, "in_progress"), 1});
  if (job["metadata"]["annotations"]["cronjob.kubernetes.io/instantiate"].text() == "manual" &&
      controller_of(job["metadata"])) {
    observation.agent = Observation::Agent::Outside;
    allow_outside(observation, "run_job_now");
  }
}

bool loses_its_outcome(const WatchEvent& before, const WatchEvent& now) {
  return std::ranges::any_of(std::array{"Complete", "Failed"}, [&](const char* type) {
    return static_cast<bool>(before.condition(type)) != static_cast<bool>(now.condition(type));
  });
}

// Upstream gives a field to whoever last changed it.
bool was_resized_by_hand(const WatchEvent& replica_set) {
  return std::ranges::any_of(replica_set["metadata"]["managedFields"].items(), [](const Field& entry) {
    return entry["fieldsV1"]["f:spec"]["f:replicas"] && entry["subresource"].text() == "scale";
  });
}

// The model's counts go up to the most that any event asks for, so this adds one that never happens.
void make_room_for(std::int64_t replicas, size_t workload, Cluster& cluster) {
  App& app = cluster.apps[cluster.workloads[workload].of_app.value().app];
  app.changes.push_back({.event = cluster.events.size(), .replicas = replicas});
  cluster.events.push_back({.kind = EventKind::Scales});
}

void resize(const WatchEvent& replica_set, size_t workload, Cluster& cluster, Script& script) {
  const std::int64_t size = replica_set["spec"]["replicas"].integer().value_or(1);
  Observation& observation = script.changes_at(replica_set, "is to have " + counted(size, "replica"));
  observation.changes.push_back({workload_cell(workload, "size"), size});
  if (!was_resized_by_hand(replica_set)) return;
  observation.agent = Observation::Agent::Outside;
  allow_outside(observation, "resize_replica_set");
  make_room_for(size, workload, cluster);
}

}  // namespace

void observe_jobs(const History& history, const Cast& cast, const Cluster& cluster, Script& script) {
  if (!history.has("Job")) return;
  for (size_t workload = 0; workload < cluster.workloads.size(); ++workload)
    script.follow(workload_cell(workload, "in_progress"));
  for (const Role& role : cast.jobs) {
    const Life& life = *role.life;
    begin_job(life.front(), role.workload, script);
    size_t next = 1;
    for (; next < life.size() && !job_is_over(life[next - 1]); ++next) {
      check_status(life[next - 1], life[next], role.workload, script);
      if (job_is_over(life[next])) end_job(life[next], role.workload, script);
    }
    for (; next < life.size() && !life[next - 1].is_going(); ++next) {
      if (loses_its_outcome(life[next - 1], life[next]))
        script.impossible_at(life[next], "changes its outcome", workload_cell(role.workload, "outcome"));
    }
  }
}

void observe_replica_sets(const History& history, const Cast& cast, Cluster& cluster, Script& script) {
  if (!history.has("ReplicaSet")) return;
  for (size_t workload = 0; workload < cluster.workloads.size(); ++workload)
    script.follow(workload_cell(workload, "size"));
  for (const Role& role : cast.replica_sets) {
    std::string size;
    for (const WatchEvent& event : *role.life) {
      if (event.is_going()) {
        Observation& observation = script.changes_at(event, "is deleted");
        observation.changes.push_back({workload_cell(role.workload, "size"), 0});
        observation.agent = Observation::Agent::Outside;
        allow_outside(observation, "delete_replica_set");
        break;
      }
      const std::string now = event["spec"]["replicas"].text("1");
      if (std::exchange(size, now) != now) resize(event, role.workload, cluster, script);
    }
  }
}

}  // namespace kr::kube::history
