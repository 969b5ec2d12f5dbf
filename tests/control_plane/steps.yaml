# How scripts/record.py runs the cases on a real control plane. It follows the header of each.
#
#   release    The only one that the entry is for.
#   kubelet    The fields of Behaviour, in scripts/lab/kubelet.py.
#   withheld   Kinds that are left for a step to create.
#   steps      Taken in order, `times` times over. A list among them is spliced in.
#   until      What ends the story, whether or not steps remain. The recording then runs on to the next lull.
#   hot        It loops without a pause, so it runs alone and is cut off at once.
#
# A step chooses objects, oldest first, by `kind` (Pod, unless given), `name`, `index` and `state`: seen (the default),
# live, deleted, gone, new, running, or the type of a true condition. The kind Event counts events. It then does one of:
#
#   await (the default) `count` of them     sleep `seconds`          settle, until a lull     create
#   allow a pod `to` reach a stage          crash                    evict                    bind, to the first Node
#   delete, force-delete                    set-image `to`           patch the spec, taint or untaint with `value`

- cases: [1-job-default]
  release: "1.34"
  kubelet: &silent {furthest: unseen, remove_seconds: null}
  until: {state: deleted, count: 3}
- cases: [1-job-limit2, 1-job-parallel7]
  release: "1.34"
  kubelet: *silent
  until: {kind: Job, state: FailureTarget}
- cases: [1-job-limit2-removed]
  release: "1.34"
  kubelet: &removes {furthest: unseen}
  until: &job_failed {kind: Job, state: Failed}
- cases: [1-job-limit2-failed]
  kubelet: &fails_and_removes {furthest: unseen, fail_seconds: 1, remove_seconds: 2}
  until: *job_failed
- cases: [1-job-ignore-disruption]
  release: "1.34"
  kubelet: *fails_and_removes
  until: {state: gone, count: 4}
- cases: [1-job-replace-failed]
  release: "1.34"
  kubelet: *silent
  steps: [{state: deleted}, {do: sleep, seconds: 12}]
- cases: [1-job-default, 1-job-limit2, 1-job-parallel7]
  release: "1.18"
  kubelet: *silent
  hot: true
  until: &many_deleted {state: deleted, count: 12}
- cases: [1-job-limit2-removed]
  release: "1.18"
  kubelet: *removes
  hot: true
  until: {state: gone, count: 4}

- cases: [2-deployment]
  kubelet: *silent
  hot: true
  until: *many_deleted
- cases: [long-2-deployment]
  manifests: 2-deployment
  release: "1.34"
  kubelet: *silent
  hot: true
  until: {kind: Event, count: 1001}
# For the benchmark, with the one above: rollouts, rollbacks, scaling and evictions, with no pause for the last to end.
- cases: [long-rollouts]
  manifests: 6-max1
  release: "1.34"
  steps:
    - {state: Ready}
    - {do: set-image, kind: Deployment, to: "example.invalid/app:v2"}
    - {do: sleep, seconds: 1}
    - {do: patch, kind: Deployment, value: {replicas: 3}}
    - {do: settle}
    - {do: evict, state: Ready, index: 0}
    - {do: set-image, kind: Deployment, to: "example.invalid/app:v1"}
    - {do: sleep, seconds: 1}
    - {do: patch, kind: Deployment, value: {replicas: 2}}
    - {do: settle}
  times: 20
  until: {kind: Event, count: 1001}
- cases: [2-pod]
  kubelet: *removes
  until: {state: gone}

- cases: [3-nodename-exists-all, 3-nodename-match, 3-selector-exists-all, 3-selector-match]
  until: {state: Ready}
- cases: [3-selector-none, 3-selector-wrong-effect, 3-selector-wrong-value]
  until: {state: live}
- cases: [3-nodename-seconds5, 3-selector-seconds5, 3-nodename-wrong-effect, 3-nodename-wrong-value]
  release: "1.34"
  until: *job_failed
- cases: [3-nodename-seconds5, 3-selector-seconds5]
  release: "1.18"
  until: {state: gone, count: 4}
- cases: [3-nodename-wrong-effect, 3-nodename-wrong-value]
  release: "1.18"
  hot: true
  until: {state: gone, count: 4}

- cases: [4-allow, 4-replace, 4-forbid-job-deadline, 4-forbid-job-deadline80, 4-forbid-pod-deadline-limit0]
  kubelet: &never_pulls {missing_images: ["example.invalid/app:v1", "example.invalid/app:v2"]}
  steps: &new_image
    - {kind: Job}
    - {do: sleep, seconds: 5}
    - {do: set-image, kind: CronJob, to: "example.invalid/app:v2"}
  until: &second_job {kind: Job, count: 2}
- cases: [4-forbid, 4-forbid-limit0, 4-forbid-starting-deadline, 4-forbid-pod-deadline-enforced]
  kubelet: *never_pulls
  steps: &past_the_next_tick [*new_image, {do: sleep, seconds: 70}]
- cases: [4-forbid-pod-deadline]
  kubelet: {<<: *never_pulls, enforces_deadlines: false}
  steps: *past_the_next_tick
- cases: [4-forbid-unstuck, 4-forbid-starting-deadline-unstuck]
  kubelet: *never_pulls
  steps: [*new_image, {do: sleep, seconds: 80}, {do: delete, kind: Job, index: 0}]
  until: *second_job

- cases: [5-bind-cordoned, 5-bind-noexecute, 5-bind-noschedule]
  kubelet: *removes
  steps: &bind_twice [{state: live}, {do: bind}, {do: bind}]
- cases: [5-bind-deleted]
  kubelet: *removes
  steps: [{kind: Node}, &delete_node {do: delete, kind: Node}, *bind_twice]
  until: {state: gone}
- cases: [5-node-deleted]
  kubelet: &leaves_terminating {remove_seconds: null}
  steps: [{state: Ready, count: 3}, {do: settle}, *delete_node]
  until: {state: gone, count: 3}
- cases: [5-node-recreated]
  kubelet: *leaves_terminating
  # The last wait outlasts the pod garbage collector's quarantine.
  steps: [{state: Ready}, *delete_node, {do: sleep, seconds: 25}, {do: create, kind: Node}, {do: sleep, seconds: 40}]

# Pod A is the older.
- cases: [6-max0, 6-max1, 6-min-equals-replicas, 6-two-budgets]
  kubelet: *removes
  steps:
    - &start_b [{state: PodScheduled, count: 2}, {do: allow, index: 1, to: ready}, {state: Ready}]
    - {do: allow, index: 0, to: ready}
    - &evictions
      - {do: settle}
      - {do: evict, index: 0}
      - {do: evict, index: 1}
      - {do: settle}
      - {do: allow, state: new, to: ready}
      - {do: settle}
      - {do: evict, index: 1}
      - {do: settle}
      - {do: delete, index: 1}
- cases: [6-pending-min2]
  kubelet: *removes
  steps: [*start_b, {do: allow, index: 0, to: pending}, *evictions]
- cases: [6-unready-max1, 6-unready-min1, 6-unready-min2]
  kubelet: *removes
  steps: &unready [*start_b, {do: allow, index: 0, to: running}, *evictions]
- cases: [6-unready-always-allow]
  release: "1.34"
  kubelet: *removes
  steps: *unready

- cases: [7-deleted-limit0, 7-deleted-limit2]
  release: "1.34"
  steps: &delete_one [{state: running}, {do: sleep, seconds: 3}, {do: delete, state: running}, {do: sleep, seconds: 1}]
  times: 5
  until: *job_failed
- cases: [7-deleted-limit0, 7-deleted-limit2]
  release: "1.18"
  steps: *delete_one
  times: 5
- cases: [7-evicted-limit0]
  release: "1.34"
  steps: &evict_one [{state: running}, {do: sleep, seconds: 3}, {do: evict, state: running}, {do: sleep, seconds: 1}]
  times: 5
  until: *job_failed
- cases: [7-evicted-limit0]
  release: "1.18"
  steps: *evict_one
  times: 5
- cases: [7-fail-limit0, 7-fail-limit2]
  kubelet: &crashes {run_seconds: 1, exit_code: 1}
  until: *job_failed
- cases: [7-fail-default]
  kubelet: *crashes
  until: {count: 4}
- cases: [7-restart-default, 7-restart-limit0, 7-restart-limit2]
  steps: [{state: running}, {do: sleep, seconds: 4}, {do: crash, state: running}, {do: sleep, seconds: 1}]
  times: 10
  until: *job_failed

# Only the control, since the races need a proxy.
- cases: [8-scheduler-race]
  kubelet: *silent
  withheld: [Pod]
  steps:
    - {kind: Node}
    - {do: taint, kind: Node, value: {key: dedicated, value: infra, effect: NoSchedule}}
    - {do: sleep, seconds: 1}
    - {do: create}
