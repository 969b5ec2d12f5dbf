#include "kube/objects/workloads/jobs.hpp"

#include <fmt/core.h>

#include <tuple>

#include "base/text.hpp"
#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/workloads/dumps.hpp"
#include "kube/objects/workloads/failure_policy.hpp"
#include "kube/objects/workloads/hooks.hpp"
#include "kube/objects/workloads/indexes.hpp"
#include "kube/objects/workloads/schedule.hpp"
#include "kube/objects/workloads/template_annotation.hpp"

namespace kr::kube {
namespace {

// Says why, if the Job or CronJob is left out. `spec` is that of the Job.
bool is_left_out(const Field& spec, const Reading& reading) {
  const Field& root = reading.object.root;
  for (const Field& condition : root["status"]["conditions"].items()) {
    const std::string type = condition["type"].text();
    if ((type == "Complete" || type == "Failed") && condition["status"].text() == "True") {
      reading.ignore_object("it has finished");
      return true;
    }
  }
  if (is_being_deleted(reading)) return true;
  const Field manager = spec["managedBy"];
  if (manager.empty() || manager.text() == "kubernetes.io/job-controller" || !reading.honours(manager, release(1, 32)))
    return false;
  reading.doubt(root.span(), "not modelled, as it is managed by " + manager.text());
  return true;
}

Millis read_deadline(const Field& field) {
  const std::optional<std::int64_t> seconds = field.integer(0, kLongestDuration / 1000);
  return seconds ? *seconds * 1000 : kUnbounded;
}

void read_failure_handling(const Field& spec, const Reading& reading, Job& job) {
  const Field replacement = spec["podReplacementPolicy"];
  const std::string choice = replacement.one_of({"TerminatingOrFailed", "Failed"});
  const Field policy = spec["podFailurePolicy"];
  job.has_failure_policy = reading.honours(policy, release(1, 26));
  if (!job.has_failure_policy) {
    job.replaces_only_failed = choice == "Failed" && reading.honours(replacement, release(1, 29));
    job.responses = read_responses({}, spec, reading);
    return;
  }
  if (const Field restart = spec["template"]["spec"]["restartPolicy"]; restart.text() != "Never") {
    restart.fail("bad-value", "must be Never when there is a podFailurePolicy");
  }
  if (choice == "TerminatingOrFailed") replacement.fail("bad-value", "must be Failed when there is a podFailurePolicy");
  reading.ignore_all_but(policy, {"rules"});
  job.replaces_only_failed = true;
  job.responses = read_responses(policy["rules"].items(), spec, reading);
}

// `owner` is the Job or CronJob, and `spec` is that of the Job.
bool keeps_finished_pods(const Object& owner, const Field& spec) {
  return !spec["ttlSecondsAfterFinished"] && !goes_once_it_succeeds(owner) &&
         owner.root["spec"]["successfulJobsHistoryLimit"].integer() != 0;
}

Job read_job_spec(const Field& spec, const Reading& reading) {
  constexpr std::int64_t kDefaultBackoffLimit = 6;
  const std::optional<std::int64_t> parallelism = spec["parallelism"].integer();
  const std::optional<std::int64_t> completions = spec["completions"].integer();
  const bool suspended = spec["suspend"].boolean() && reading.honours(spec["suspend"], release(1, 22));
  reading.ignore_all_but(
      spec, {"activeDeadlineSeconds", "backoffLimit", "backoffLimitPerIndex", "completionMode", "completions",
             "managedBy", "manualSelector", "maxFailedIndexes", "parallelism", "podFailurePolicy",
             "podReplacementPolicy", "selector", "successPolicy", "suspend", "template", "ttlSecondsAfterFinished"});
  Job job{.suspended = suspended,
          .work_queue = parallelism && !completions,
          .keeps_pods = keeps_finished_pods(reading.object, spec),
          .parallelism = suspended ? 0 : parallelism.value_or(1),
          .completions = completions.value_or(parallelism.value_or(1)),
          .backoff_limit = spec["backoffLimit"].integer().value_or(kDefaultBackoffLimit),
          .active_deadline = read_deadline(spec["activeDeadlineSeconds"])};
  read_indexing(spec, reading, job);
  read_failure_handling(spec, reading, job);
  return job;
}

Workload job_named(const std::string& name, const Job& job, const Field& spec, const Reading& reading) {
  Labels added;
  if (!spec["manualSelector"].boolean()) {
    added.emplace("job-name", name);
    if (reading.kubernetes >= release(1, 27)) added.emplace("batch.kubernetes.io/job-name", name);
  }
  // Each slot reads the template with its own labels, and the first has reported on it.
  Notes repeated;
  const Reading again{reading.object, reading.kubernetes, repeated, reading.applied_by, reading.survey};
  PodTemplate pod = read_pod_template(spec["template"].required(), job.slot == 0 ? reading : again, added);
  if (pod.restart_policy == "Always") {
    spec["template"]["spec"]["restartPolicy"].fail("bad-value", "must be Never or OnFailure in a Job");
  }
  return {reading.object.origin, std::move(pod), job, "Job", name};
}

void note_time_zone(const Field& field, std::string zone, const Reading& reading) {
  if (reading.honours(field, release(1, 25))) {
    if (!zone.empty()) field.fail("bad-value", "must not be set when the schedule has TZ or CRON_TZ");
    zone = field.text();
  }
  if (zone.empty()) return;
  const Origin& origin = reading.object.origin;
  reading.notes.assumptions.push_back(
      printable(fmt::format("CronJob {} ({}:{}) keeps the time of {}, and daylight saving is not modelled.",
                            origin.name, origin.file, origin.line, zone)));
}

CronRevision read_revision(const Field& spec, const Reading& reading) {
  const Schedule schedule = read_schedule(spec["schedule"]);
  note_time_zone(spec["timeZone"], schedule.time_zone, reading);
  reading.ignore_all_but(spec, {"concurrencyPolicy", "failedJobsHistoryLimit", "jobTemplate", "schedule",
                                "startingDeadlineSeconds", "successfulJobsHistoryLimit", "suspend", "timeZone"});
  // Only checked: it concerns Jobs that have failed.
  std::ignore = spec["failedJobsHistoryLimit"].integer();
  const std::string concurrency = spec["concurrencyPolicy"].one_of({"Allow", "Forbid", "Replace"});
  return {.applied_by = reading.applied_by,
          .concurrency = concurrency.empty() ? "Allow" : concurrency,
          .suspended = spec["suspend"].boolean() || !schedule.fires,
          .shortest_gap = schedule.shortest_gap,
          .longest_gap = schedule.longest_gap,
          .starting_deadline = read_deadline(spec["startingDeadlineSeconds"])};
}

size_t cron_job_index(const Reading& reading, Cluster& cluster) {
  const Origin& origin = reading.object.origin;
  const bool is_named = !reading.object.root["metadata"]["name"].empty();
  for (size_t index = 0; is_named && index < cluster.cron_jobs.size(); ++index) {
    const CronJob& known = cluster.cron_jobs[index];
    if (is_same_name(known.origin, origin) && known.deleted_by.empty()) return index;
  }
  cluster.cron_jobs.push_back({origin});
  return cluster.cron_jobs.size() - 1;
}

}  // namespace

void add_job(const Reading& reading, const Owners& owners, Cluster& cluster) {
  const Field& root = reading.object.root;
  const Origin& origin = reading.object.origin;
  const Field owner = controller_of(root["metadata"]);
  if (owners.owner_of(reading.object) != nullptr) {
    return reading.ignore_object(fmt::format("CronJob {} stands for its Jobs", owner["name"].text()));
  }
  if (is_left_out(root["spec"], reading)) return;

  const Field spec = root["spec"].required();
  Job job = read_job_spec(spec, reading);
  if (const size_t copies = template_count(reading.object); copies > 0) {
    for (; job.slot < copies; ++job.slot) {
      cluster.workloads.push_back(job_named(with_suffix(origin.name, letters(job.slot)), job, spec, reading));
      cluster.workloads.back().is_template = true;
    }
    return ignore_dependents(reading, owners);
  }
  Workload workload = job_named(origin.name, job, spec, reading);
  workload.applied_by = reading.applied_by;
  // The API server drops the status of a Job that is applied.
  if (!reading.applied_by) add_job_progress(reading, owners, workload);
  cluster.workloads.push_back(std::move(workload));
}

void add_cron_job(const Reading& reading, Cluster& cluster) {
  const Field& root = reading.object.root;
  const Field spec = root["spec"].required()["jobTemplate"].required()["spec"].required();
  if (is_left_out(spec, reading)) return;
  const CronRevision revision = read_revision(root["spec"], reading);
  Job job = read_job_spec(spec, reading);
  if (const Field active = root["status"]["active"]; !active.empty()) {
    reading.ignore(active.key_span(), "status is not modelled, so the CronJob starts with no Jobs");
  }

  const size_t index = cron_job_index(reading, cluster);
  std::vector<CronRevision>& revisions = cluster.cron_jobs[index].revisions;
  job.cron_job = index;
  job.revision = revisions.size();
  revisions.push_back(revision);
  for (job.slot = 0; job.slot < cluster.jobs_per_cronjob; ++job.slot) {
    const std::string suffix = letters(job.revision * cluster.jobs_per_cronjob + job.slot);
    cluster.workloads.push_back(job_named(with_suffix(reading.object.origin.name, suffix), job, spec, reading));
  }
}

}  // namespace kr::kube
