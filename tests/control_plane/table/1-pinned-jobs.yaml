# A Job that nodeName pins to a node with a NoExecute taint.

- cases: [1-job-default]
  releases: [1.34]
  observed: Each pod is deleted and counted as failed. Pods at 0, 9, 29 and 69 s, and no more by 90 s.
  observers: [stand_in, jobs]
  set: starts_pods=false ending=LeftAlone pods_per_job=7 pods_made=4 failures_counted=4 pod_creation_window=90s
  holds: [carries_on, backoff_limit_respected, pod_creation_rate]
  worst_case: { pod_creation_rate: 4 }

- cases: [1-job-default]
  releases: [1.18]
  observed: 316 pods in 30 s. None is counted, and the Job does not fail.
  observers: [stand_in, jobs]
  set: starts_pods=false ending=LeftAlone pods_per_job=8 pods_made=8
  holds: [carries_on, counts_no_failure, never_gives_up]
  violated: [backoff_limit_respected]
  scope: Terminating pods pile up without end.

- cases: [1-job-limit2]
  releases: [1.34]
  observed: 3 pods, then FailureTarget, but no Failed while they stay Terminating.
  observers: [stand_in, jobs]
  set: starts_pods=false ending=LeftAlone pods_per_job=4 pods_made=3
  holds: [gives_up_on_cue, is_never_marked_failed, no_pod_churn, backoff_limit_respected]
  violated: [job_finishes]

- cases: [1-job-limit2]
  releases: [1.18]
  observed: 316 pods in 30 s. None is counted, and the Job does not fail.
  observers: [stand_in, jobs]
  set: starts_pods=false ending=LeftAlone pods_per_job=4 pods_made=4
  holds: [carries_on, counts_no_failure, never_gives_up]
  violated: [backoff_limit_respected]
  scope: Terminating pods pile up without end.

- cases: [1-job-limit2-removed]
  releases: [1.34]
  observed: 3 pods, then Failed.
  observers: [stand_in, jobs]
  set: starts_pods=false pods_per_job=3 pods_made=3
  holds: &three_pods [gives_up_on_cue, job_finishes, no_pod_churn, backoff_limit_respected]
  violated: [job_succeeds]

- cases: [1-job-limit2-removed]
  releases: [1.18]
  observed: 316 pods in 30 s. None is counted, and the Job does not fail.
  observers: [stand_in, jobs]
  set: starts_pods=false pods_per_job=3 pods_made=4 max_pod_creations=5 pod_creation_window=1s
  holds: [counts_no_failure, never_gives_up]
  violated: [no_pod_churn, job_finishes, backoff_limit_respected, pod_creation_rate]
  scope: Pods can come faster than they are removed.

- cases: [1-job-limit2-failed]
  releases: [1.34]
  observed: 3 pods, then Failed.
  observers: [stand_in, jobs]
  set: starts_pods=false ending=FailedThenRemoved pods_per_job=3 pods_made=3
  holds: *three_pods
  violated: [job_succeeds]

- cases: [1-job-limit2-failed]
  releases: [1.18]
  observed: 25 pods, far past the limit, and then Failed.
  observers: [stand_in, jobs]
  set: starts_pods=false ending=FailedThenRemoved pods_per_job=4
  holds: [is_marked_failed]
  violated: [backoff_limit_respected]

- cases: [1-job-parallel7]
  releases: [1.34]
  observed: 7 pods at once.
  observers: [stand_in, jobs]
  set: starts_pods=false ending=LeftAlone pods_per_job=7 pods_made=7
  holds: [carries_on]

- cases: [1-job-parallel7]
  releases: [1.34]
  observed: Once those are deleted, FailureTarget, with no further pod.
  observers: [stand_in, jobs, evicted_batch]
  set: starts_pods=false ending=LeftAlone pods_per_job=7 pods_made=7
  holds: [gives_up_on_cue]

- cases: [1-job-ignore-disruption]
  releases: [1.34]
  observed: Pods at 0, 11, 32 and 73 s, past the limit of 2. None is counted, and the Job does not fail.
  observers: [stand_in, jobs]
  set: starts_pods=false ending=FailedThenRemoved pod_creation_window=90s
  holds: [counts_no_failure, never_gives_up, pod_creation_rate]
  violated: [no_pod_churn, job_finishes]
  worst_case: { pod_creation_rate: 4 }

- cases: [1-job-replace-failed]
  releases: [1.34]
  observed: 1 pod, which stays Terminating and is neither counted nor replaced.
  observers: [stand_in, jobs]
  set: starts_pods=false ending=LeftAlone
  holds: [makes_no_more_pods, counts_no_failure, no_pod_churn]
  violated: [job_finishes]
