- cases: [9-surge-no-room, 9-surge-defaults]
  releases: [1.34]
  observed: The new ReplicaSet gets "exceeded quota", and the old pods stay.
  options: --event apply:$update
  violated: [rollout_completes]

- cases: [9-surge-room, 9-surge-unavailable]
  releases: [1.34]
  observed: Two new pods are Ready.
  options: --event apply:$update
  holds: [rollout_completes]

- cases: [9-terminating]
  releases: [1.34]
  observed: The replacement is refused until the terminating pod is gone, and is made then.
  observers: [pods]
  options: --event drain:any
  holds: [pods_never_overlap, replicas_converge]

- cases: [9-terminating-room]
  releases: [1.34]
  observed: The replacement is Ready beside the terminating pod.
  observers: [pods]
  options: --event drain:any
  violated: [pods_never_overlap]

- cases: [9-finished-pods]
  releases: [1.34]
  observed: The Job completes, since a pod that has Succeeded does not count under pods.
  holds: [job_finishes]

- cases: [9-finished-count]
  releases: [1.34]
  observed: The second pod is never made, since the first counts under count/pods.
  inconclusive: [job_finishes]

- cases: [9-hook-first, 9-hook-unready]
  releases: [1.34]
  observed: A ReplicaSet gets "failed calling webhook", and has no pod.
  set: unready_images=example.invalid/unready
  violated: [replicas_converge]

- cases: [9-hook-alone]
  releases: [1.34]
  observed: Once its pod is gone, the ReplicaSet gets "failed calling webhook".
  observers: [late_webhook]
  options: --event scale:Deployment/hook=0 --event scale:Deployment/hook=1
  violated: [replicas_converge]

- cases: [9-hook-open]
  releases: [1.34]
  observed: The first pod and its replacement are made with nothing to answer for them.
  options: --event drain:any
  holds: [replicas_converge]

- cases: [9-hook-budget]
  releases: [1.34]
  observed: The pod that stays answers for the replacement.
  observers: [late_webhook]
  options: --event drain:any
  holds: [replicas_converge]

- cases: [9-hook-served]
  releases: [1.34]
  observed: The other pod is refused until the webhook's is Ready, and is made then.
  holds: [replicas_converge]
