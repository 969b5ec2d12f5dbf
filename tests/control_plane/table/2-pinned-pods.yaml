# A Deployment and a bare Pod, pinned in the same way.

- cases: [2-deployment]
  releases: [1.18, 1.34]
  observed: 5 to 9 pods a second, with no back-off. Never Available.
  violated: [no_pod_churn, replicas_converge, pod_creation_rate]
  scope: Pods can come faster than they are removed.

- cases: [2-deployment]
  releases: [1.18, 1.34]
  observed: Each pod is replaced while it is still Terminating.
  observers: [stand_in, pods]
  set: starts_pods=false ending=LeftAlone
  holds: [every_slot_holds_a_terminating_pod]

- cases: [2-pod]
  releases: [1.18, 1.34]
  observed: Deleted, and not replaced.
  observers: [stand_in, pods]
  set: starts_pods=false
  holds: [pods_end_up_gone, no_pod_churn]
