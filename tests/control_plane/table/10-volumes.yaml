- cases: [10-attach-elsewhere]
  releases: [1.34]
  observed: The new pod is bound, gets a Multi-Attach error, and its node is never given the volume.
  options: --event apply:$update
  holds: [pods_get_scheduled]
  violated: [rollout_completes]

- cases: [10-attach-unavailable, 10-attach-same-node, 10-attach-many, 10-attach-wider, 10-one-pod-recreate]
  releases: [1.34]
  observed: The new pod gets the volume.
  options: --event apply:$update
  holds: [rollout_completes]

- cases: [10-one-pod]
  releases: [1.34]
  observed: The new pod is Unschedulable, since another uses its ReadWriteOncePod claim.
  options: --event apply:$update
  violated: [pods_get_scheduled, rollout_completes]

- cases: [10-zone-alone]
  releases: [1.34]
  observed: The replacement is Unschedulable, for its volume's node affinity.
  options: --event drain:any
  violated: [pods_get_scheduled]

- cases: [10-zone-spare]
  releases: [1.34]
  observed: The volume follows the replacement to the other node.
  options: --event drain:any
  holds: [replicas_converge]

- cases: [10-limit-reached]
  releases: [1.34]
  observed: The second pod is Unschedulable, since the node would "exceed max volume count".
  violated: [pods_get_scheduled]

- cases: [10-limit-room, 10-limit-shared]
  releases: [1.34]
  observed: Both pods are bound, and get their volumes.
  holds: [replicas_converge]

- cases: [10-claim-deleted]
  releases: [1.34]
  observed: While the pod stays, the claim is only Terminating.
  options: --event delete:PersistentVolumeClaim/data
  holds: [replicas_converge]

- cases: [10-claim-deleted]
  releases: [1.34]
  observed: The claim goes with the pod, and the replacement is Unschedulable.
  options: --event delete:PersistentVolumeClaim/data --event drain:any
  violated: [pods_get_scheduled]

- cases: [10-claim-remade]
  releases: [1.34]
  observed: The claim goes with the pod, and the replacement gets a new one.
  observers: [claims]
  options: --event delete:PersistentVolumeClaim/data-web-0 --event drain:any
  holds: [pod_runs_with_a_new_claim]

- cases: [10-scaled-delete]
  releases: [1.34]
  observed: The second claim is deleted, and its successor is never bound.
  options: --event scale:StatefulSet/web=1 --event scale:StatefulSet/web=2
  violated: [replicas_converge]

- cases: [10-scaled-retain]
  releases: [1.34]
  observed: The second claim stays, and serves its pod again.
  options: --event scale:StatefulSet/web=1 --event scale:StatefulSet/web=2
  holds: [replicas_converge]
