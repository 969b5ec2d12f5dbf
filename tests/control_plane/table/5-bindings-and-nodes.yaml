# A binding that is posted by hand, and a Node that is deleted under its pods.

- cases: [5-bind-noschedule, 5-bind-cordoned]
  releases: [1.18, 1.34]
  observed: 201, then 409. The pod stays.
  observers: [stand_in, binding, pods]
  options: --ignore Pod/solo
  set: starts_pods=false
  holds: [only_first_binding_is_accepted, pod_stays]

- cases: [5-bind-noexecute]
  releases: [1.18, 1.34]
  observed: 201, and the pod is deleted.
  observers: [stand_in, binding, pods]
  options: --ignore Pod/solo
  set: starts_pods=false
  holds: [only_first_binding_is_accepted, pods_end_up_gone]

- cases: [5-bind-deleted]
  releases: [1.18, 1.34]
  observed: 201, and the pod is removed 43 to 76 s later.
  observers: [stand_in, binding, pods]
  options: --ignore Pod/solo --event delete:Node/$case
  set: starts_pods=false not_before=39s
  holds: [only_first_binding_is_accepted, pod_waits_for_stopwatch, pods_end_up_gone]

- cases: [5-node-deleted]
  releases: [1.34]
  observed: Pods run on for 41 s or more, then fail and go, budget or not. The Deployment replaces its pod; the Job fails.
  observers: [stand_in, node_deletion]
  options: --event delete:Node/$case
  set: ending=LeftAlone not_before=39s
  holds: [nothing_changes_early, bound_pods_go, deployment_replaces_its_pod, job_fails]
  violated: [no_pod_fails]

- cases: [5-node-deleted]
  releases: [1.18]
  observed: Pods run on for 40 s or more, then go without failing, budget or not. Both owners replace theirs.
  observers: [stand_in, node_deletion, jobs]
  options: --event delete:Node/$case
  set: ending=LeftAlone not_before=39s pods_made=2
  holds: [nothing_changes_early, bound_pods_go, deployment_replaces_its_pod, job_replaces_its_pod, no_pod_fails,
          never_gives_up]

- cases: [5-node-recreated]
  releases: [1.18, 1.34]
  observed: The Node is back after 25 s, and the pod survives.
  observers: [stand_in, node_deletion]
  options: --event delete:Node/$case
  set: ending=LeftAlone node_returns_after=25s not_before=90s
  holds: [pods_survive]
