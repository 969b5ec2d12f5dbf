#include "kube/history/owners.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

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

}  // namespace

void observe_jobs(const History& history, const Cast& cast, const Cluster& cluster, Script& script) {
  if (!history.has("Job")) return;
  for (size_t workload = 0; workload < cluster.workloads.size(); ++workload)
    script.follow(workload_cell(workload, "in_progress"));
  for (const Role& role : cast.jobs) {
    const Life& life = *role.life;
    script.changes_at(life.front(), "is created").changes.push_back({workload_cell(role.workload, "in_progress"), 1});
    for (size_t i = 1; i < life.size(); ++i) {
      check_status(life[i - 1], life[i], role.workload, script);
      if (!job_is_over(life[i])) continue;
      end_job(life[i], role.workload, script);
      break;
    }
  }
}

void observe_replica_sets(const History& history, const Cast& cast, const Cluster& cluster, Script& script) {
  if (!history.has("ReplicaSet")) return;
  for (size_t workload = 0; workload < cluster.workloads.size(); ++workload)
    script.follow(workload_cell(workload, "size"));
  for (const Role& role : cast.replica_sets) {
    std::optional<std::int64_t> size;
    for (const WatchEvent& event : *role.life) {
      const std::int64_t now = event["spec"]["replicas"].integer().value_or(1);
      if (event.is_going()) break;
      if (std::exchange(size, now) == now) continue;
      script.changes_at(event, fmt::format("is to have {}", counted(now, "replica")))
          .changes.push_back({workload_cell(role.workload, "size"), now});
    }
  }
}

}  // namespace kr::kube::history
