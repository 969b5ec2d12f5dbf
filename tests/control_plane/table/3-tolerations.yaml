# A Job with backoffLimit 2 that nodeName or nodeSelector aims at a node with a NoExecute taint.

- cases: [3-selector-none, 3-selector-wrong-effect, 3-selector-wrong-value]
  releases: [1.18, 1.34]
  observed: 1 pod, which stays unschedulable. The Job stays active.
  observers: [pods, jobs]
  holds: [pod_is_never_bound, makes_no_more_pods, never_gives_up, no_pod_churn]
  violated: [pods_get_scheduled, job_finishes]

- cases: [3-nodename-match, 3-nodename-exists-all]
  releases: [1.18, 1.34]
  observed: 1 pod, never deleted.
  observers: [pods, jobs]
  holds: [pod_stays, makes_no_more_pods, no_pod_churn]

- cases: [3-selector-match, 3-selector-exists-all]
  releases: [1.18, 1.34]
  observed: 1 pod, bound and never deleted.
  observers: [pods, jobs]
  holds: [pods_get_scheduled, pod_stays, makes_no_more_pods, no_pod_churn]

- cases: [3-nodename-seconds5, 3-selector-seconds5]
  releases: [1.34]
  observed: Each pod is bound, and deleted 5 s later. Pods at 0, 15 and 40 s, then Failed.
  observers: [stand_in, pods, jobs]
  set: pods_made=3 pod_creation_window=37s
  holds: [pod_is_bound, gives_up_on_cue, job_finishes, no_pod_churn, pod_creation_rate]
  violated: [job_succeeds]
  worst_case: { pod_creation_rate: 2 }

- cases: [3-nodename-seconds5, 3-selector-seconds5]
  releases: [1.18]
  observed: A new pod every 5 s, 18 in 90 s. The Job does not fail.
  observers: [stand_in, pods, jobs]
  set: pods_made=4 pod_creation_window=89s reaction_time=1s pods_per_job=3
  holds: [pod_is_bound, never_gives_up]
  violated: [no_pod_churn, job_finishes, backoff_limit_respected, pod_creation_rate]
  worst_case: { pod_creation_rate: 18 }

- cases: [3-nodename-wrong-effect, 3-nodename-wrong-value]
  releases: [1.34]
  observed: 3 pods, then Failed.
  observers: [stand_in, jobs]
  set: pods_made=3
  holds: [gives_up_on_cue, job_finishes, no_pod_churn, backoff_limit_respected]
  violated: [job_succeeds]

- cases: [3-nodename-wrong-effect, 3-nodename-wrong-value]
  releases: [1.18]
  observed: About 70 pods in 15 s. The Job does not fail.
  observers: [stand_in, jobs]
  set: pods_made=4 max_pod_creations=3 pod_creation_window=1s pods_per_job=2
  holds: [never_gives_up]
  violated: [no_pod_churn, job_finishes, backoff_limit_respected, pod_creation_rate]
  scope: Pods can come faster than they are removed.
