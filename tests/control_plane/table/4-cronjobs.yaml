# A CronJob that ticks each minute and whose pods never start. $update is the case with the image tag v2. Times are from
# the first tick, and "at the next tick" is taken as after that tick and before the one that follows it.

- cases: [4-forbid, 4-forbid-limit0, 4-forbid-starting-deadline]
  releases: [1.18, 1.34]
  observed: No Job from v2.
  options: &stuck --event apply:$update --set missing_images=example.invalid/app:v1,example.invalid/app:v2
  violated: [cronjob_runs_latest_template]

- cases: [4-forbid, 4-forbid-limit0, 4-forbid-starting-deadline, 4-forbid-pod-deadline]
  releases: [1.18, 1.34]
  observed: 1 Job, 1 pod, and no Job from v2 in 200 s. No controller enforces a pod's own deadline.
  observers: [stand_in, cron, jobs]
  options: &update --event apply:$update
  set: starts_pods=false not_before=200s
  holds: [update_never_runs, first_job_holds_on, makes_no_more_pods]
  violated: [job_finishes, cronjob_runs_latest_template]

- cases: [4-replace]
  releases: [1.18, 1.34]
  observed: A Job from v2 at the next tick. The old Job is deleted.
  observers: [stand_in, cron]
  options: *update
  set: starts_pods=false not_before=59s not_after=119s
  holds: [update_runs_in_window, one_job_at_a_time, cronjob_runs_latest_template]

- cases: [4-allow]
  releases: [1.18, 1.34]
  observed: A Job from v2 at the next tick.
  observers: [cron]
  options: *stuck
  set: not_before=59s not_after=119s reaction_time=1s jobs_per_cronjob=2
  holds: [update_runs_in_window, cronjob_runs_latest_template]
  scope: Jobs pile up without end.

- cases: [4-allow]
  releases: [1.18, 1.34]
  observed: Stuck Jobs pile up, to 4 after four ticks.
  observers: [stand_in, cron]
  options: *update
  set: starts_pods=false jobs_per_cronjob=4 jobs_at_once=4 reaction_time=1s
  holds: [jobs_pile_up]

- cases: [4-forbid-job-deadline]
  releases: [1.18, 1.34]
  observed: The first Job fails, and one from v2 comes at the next tick.
  observers: [stand_in, cron]
  options: *update
  set: starts_pods=false not_before=59s not_after=119s
  holds: &after_failure [first_job_fails, update_runs_in_window, cronjob_runs_latest_template]

- cases: [4-forbid-job-deadline80]
  releases: [1.18, 1.34]
  observed: The first Job fails at 80 s, and the missed tick is made up at 82 s or, on 1.18, 90 s.
  observers: [stand_in, cron]
  options: *update
  set: starts_pods=false not_before=79s not_after=119s
  holds: *after_failure
  scope: The pods of failed Jobs may keep their slots.

- cases: [4-forbid-pod-deadline-limit0]
  releases: [1.18, 1.34]
  observed: The pod fails after 20 s, and a Job from v2 comes at the next tick.
  observers: [cron]
  options: *stuck
  set: not_before=59s not_after=119s reaction_time=1s
  holds: *after_failure

- cases: [4-forbid-pod-deadline-enforced]
  releases: [1.34]
  observed: No Job from v2 in 200 s, as the old Job retries v1 with 4 pods.
  observers: [stand_in, cron]
  options: *update
  set: starts_pods=false enforces_deadlines=true not_before=200s first_jobs_pods=4 ends_early=true
  holds: [first_job_holds_on, update_never_runs]
  scope: The run is cut off at 200 s.

- cases: [4-forbid-pod-deadline-enforced]
  releases: [1.18]
  observed: No Job from v2 in 200 s, as the old Job retries v1 with 5 pods.
  observers: [stand_in, cron]
  options: *update
  set: starts_pods=false enforces_deadlines=true not_before=200s first_jobs_pods=5
  holds: [first_job_holds_on]

- cases: [4-forbid-unstuck]
  releases: [1.18, 1.34]
  observed: The stuck Job is deleted after 85 s, and one from v2 comes without waiting for a tick.
  observers: [stand_in, cron]
  options: *update
  set: starts_pods=false deletes_job_after=85s not_before=84s not_after=119s
  holds: [update_runs_in_window, cronjob_runs_latest_template]

- cases: [4-forbid-starting-deadline-unstuck]
  releases: [1.18, 1.34]
  observed: The same, but the Job from v2 comes only at the next tick, at 120 s.
  observers: [stand_in, cron]
  options: *update
  set: starts_pods=false deletes_job_after=85s not_before=119s not_after=179s
  holds: [update_runs_in_window, cronjob_runs_latest_template]
