# What counts against a Job's backoffLimit.

- cases: [7-fail-limit0]
  releases: [1.18, 1.34]
  observed: 1 pod, then Failed.
  observers: [stand_in, jobs]
  set: fails_after=1s
  holds: &fails [gives_up_on_cue, job_finishes, backoff_limit_respected]
  violated: [job_succeeds]

- cases: [7-fail-limit2]
  releases: [1.34]
  observed: 3 pods in each of 11 runs.
  observers: [stand_in, jobs]
  set: fails_after=1s pods_made=3
  holds: *fails
  violated: [job_succeeds]

- cases: [7-fail-limit2]
  releases: [1.18]
  observed: 3 pods in 6 runs, and 2 pods in 5.
  observers: [stand_in, jobs]
  set: fails_after=1s fewest_pods=2 pods_made=3
  holds: *fails
  violated: [job_succeeds, never_gives_up_at_fewest, never_gives_up_at_most]

- cases: [7-fail-limit2]
  releases: [1.18]
  observed: The Job fails up to 20 s after its last pod does.
  observers: [stand_in, jobs]
  set: fails_after=1s failures_counted=2 uncounted_for=20s
  holds: [counts_late]

- cases: [7-fail-default]
  releases: [1.34]
  observed: Pods at 0, 11, 32 and 73 s, and no more by 90 s.
  observers: [stand_in, jobs]
  set: fails_after=1s pods_made=4 failures_counted=4 pod_creation_window=90s
  holds: [carries_on, pod_creation_rate]
  worst_case: { pod_creation_rate: 4 }

- cases: [7-fail-default]
  releases: [1.18]
  observed: Pods at 0, 1, 11 and 31 s. The fourth failure is still uncounted 58 s later.
  observers: [stand_in, jobs]
  set: fails_after=1s pods_made=4 failures_counted=3 uncounted_for=58s pod_creation_window=2s max_pod_creations=1
  holds: [carries_on, counts_late]
  violated: [pod_creation_rate]

- cases: [7-restart-limit0]
  releases: [1.18, 1.34]
  observed: The Job fails at restartCount 1, and its pod is deleted.
  observers: [stand_in, jobs, pods]
  set: fails_after=5s reaction_time=1s last_restart_count=1
  holds: [gives_up_on_cue, job_finishes, pods_end_up_gone]

- cases: [7-restart-limit2]
  releases: [1.18, 1.34]
  observed: The Job fails at restartCount 2, and its pod is deleted.
  observers: [stand_in, jobs, pods]
  set: fails_after=5s reaction_time=1s last_restart_count=2
  holds: [gives_up_on_cue, job_finishes, pods_end_up_gone]

- cases: [7-restart-default]
  releases: [1.18, 1.34]
  observed: The Job fails at restartCount 6, and its pod is deleted.
  observers: [stand_in, jobs, pods]
  set: fails_after=5s reaction_time=1s last_restart_count=6
  holds: [gives_up_on_cue, job_finishes, pods_end_up_gone]

- cases: [7-deleted-limit0]
  releases: [1.34]
  observed: Failed after 1 deletion.
  observers: [stand_in, jobs, deletions]
  holds: *fails
  violated: [job_succeeds]

- cases: [7-deleted-limit2]
  releases: [1.34]
  observed: Failed after 3 deletions.
  observers: [stand_in, jobs, deletions]
  set: pods_made=3
  holds: *fails
  violated: [job_succeeds]

- cases: [7-evicted-limit0]
  releases: [1.34]
  observed: Failed after 1 eviction.
  observers: [stand_in, jobs, deletions]
  set: evicts=true
  holds: *fails
  violated: [job_succeeds]

- cases: [7-deleted-limit0, 7-deleted-limit2]
  releases: [1.18]
  observed: Each of 5 deleted pods is replaced, and none is counted.
  observers: [stand_in, jobs, deletions]
  holds: &uncounted [fifth_pod_is_replaced, counts_no_failure, never_gives_up]
  violated: [backoff_limit_respected]

- cases: [7-evicted-limit0]
  releases: [1.18]
  observed: Each evicted pod is replaced, and none is counted.
  observers: [stand_in, jobs, deletions]
  set: evicts=true
  holds: *uncounted
  violated: [backoff_limit_respected]
