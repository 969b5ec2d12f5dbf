# How scripts/record.py runs the cases on a real control plane. It follows the header of each.
#
#   release    The only one that the entry is for.
#   kubelet    The fields of Behaviour, in scripts/lab/kubelet.py.
#   withheld   Kinds that are left for a step to create.
#   steps      Taken in order, `times` times over. A list among them is spliced in.
#   until      What ends the story, whether or not steps remain. The recording then runs on to the next lull.
#   hot        It loops without a pause, so it runs alone and is cut off at once.
#
# A step chooses objects, oldest first, by `kind` (Pod, unless given), `name`, `index`, some text that it is `saying`,
# and `state`: seen (the default), live, deleted, gone, new, running, or the type of a true condition. To await the kind
# Event counts the history's events. A step then does one of:
#
#   await (the default) `count` of them     sleep `seconds`          settle, until a lull     create
#   allow a pod `to` reach a stage          crash                    evict                    bind, to the first Node
#   delete, force-delete                    set-image `to`           patch the spec, taint or untaint with `value`
#   drain the node of a pod                 expect just `count` of them, and again after a lull
#   expect-endpoints: likewise, `count` ready ones of the first Service, and whether it `was_dark` since it first had one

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

# From here on the steps say how each case ends, so a recording fails if the control plane does otherwise.
- cases: [9-surge-no-room, 9-surge-defaults]
  release: "1.34"
  steps:
    - &two_ready {do: expect, state: Ready, count: 2}
    - &update {do: set-image, kind: Deployment, to: "example.invalid/app:v2"}
    - &over_quota {do: expect, kind: ReplicaSet, state: ReplicaFailure, saying: exceeded quota}
    - {do: expect, saying: "app:v2", count: 0}
- cases: [9-surge-room, 9-surge-unavailable]
  release: "1.34"
  steps: [*two_ready, *update, {do: expect, state: Ready, saying: "app:v2", count: 2}]
- cases: [9-terminating]
  release: "1.34"
  kubelet: *leaves_terminating
  steps:
    - &one_ready {do: expect, state: Ready}
    - &drain {do: drain, state: Ready, index: 0}
    - *over_quota
    - {do: force-delete, state: deleted}
    - *one_ready
- cases: [9-terminating-room]
  release: "1.34"
  kubelet: *leaves_terminating
  steps: [*one_ready, *drain, *one_ready, &none_gone {do: expect, state: gone, count: 0}]
- cases: [9-finished-pods]
  release: "1.34"
  kubelet: &succeeds {run_seconds: 1}
  steps: [{do: expect, kind: Job, state: Complete}]
- cases: [9-finished-count]
  release: "1.34"
  kubelet: *succeeds
  steps: [{do: expect, saying: Succeeded}, {do: sleep, seconds: 15}, {do: expect, count: 1}]
- cases: [9-hook-first]
  release: "1.34"
  withheld: [Deployment]
  steps:
    - &after_the_webhook [{do: settle}, {do: create, kind: Deployment}]
    - &unanswered {do: expect, kind: ReplicaSet, state: ReplicaFailure, saying: failed calling webhook}
- cases: [9-hook-alone]
  release: "1.34"
  withheld: &webhook [ValidatingWebhookConfiguration]
  steps:
    - *one_ready
    - &register [{do: create, kind: ValidatingWebhookConfiguration}, {do: settle}]
    - {do: patch, kind: Deployment, value: {replicas: 0}}
    - {do: expect-endpoints, count: 0, was_dark: true}
    - {do: patch, kind: Deployment, value: {replicas: 1}}
    - *unanswered
- cases: [9-hook-open]
  release: "1.34"
  withheld: [Deployment]
  steps: [*after_the_webhook, *one_ready, *drain, *one_ready]
- cases: [9-hook-budget]
  release: "1.34"
  withheld: *webhook
  steps: [*two_ready, *register, *drain, *two_ready]
- cases: [9-hook-served]
  release: "1.34"
  withheld: [Deployment]
  kubelet: {furthest: running}
  steps:
    - *after_the_webhook
    - *unanswered
    - {do: allow, to: ready}
    - {state: running, count: 2}
    - {do: allow, to: ready}
    - *two_ready
- cases: [9-hook-unready]
  release: "1.34"
  withheld: [Deployment]
  kubelet: &one_is_unready {unready_images: [example.invalid/unready]}
  steps: [*after_the_webhook, {state: running}, *unanswered]

- cases: [10-attach-elsewhere]
  release: "1.34"
  steps:
    - *one_ready
    - *update
    - {do: expect, kind: Event, saying: Multi-Attach error}
    - {do: expect, state: Ready, saying: "app:v2", count: 0}
- cases: [10-attach-unavailable, 10-attach-same-node, 10-attach-many, 10-attach-wider, 10-one-pod-recreate]
  release: "1.34"
  steps: [*one_ready, *update, &updated {do: expect, state: Ready, saying: "app:v2"}]
- cases: [10-one-pod]
  release: "1.34"
  steps: [*one_ready, *update, {do: expect, state: new, saying: ReadWriteOncePod}]
- cases: [10-zone-alone]
  release: "1.34"
  steps: [*one_ready, *drain, {do: expect, state: new, saying: "PersistentVolume's node affinity"}]
- cases: [10-zone-spare]
  release: "1.34"
  steps: [*one_ready, *drain, *one_ready]
- cases: [10-limit-reached]
  release: "1.34"
  steps: [{do: expect, state: new, saying: exceed max volume count}]
- cases: [10-limit-room, 10-limit-shared]
  release: "1.34"
  steps: [*two_ready]
- cases: [10-claim-deleted]
  release: "1.34"
  steps:
    - &drain_after_the_claim
      - *one_ready
      - {do: delete, kind: PersistentVolumeClaim}
      - {do: expect, kind: PersistentVolumeClaim, state: deleted}
      - *none_gone
      - *drain
    - {do: expect, kind: PersistentVolumeClaim, count: 0}
    - {do: expect, state: new, saying: Unschedulable}
- cases: [10-claim-remade]
  release: "1.34"
  steps: [*drain_after_the_claim, {do: expect, kind: PersistentVolumeClaim, state: live}, *one_ready]
- cases: [10-scaled-delete]
  release: "1.34"
  steps:
    - &scale_down [*two_ready, {do: patch, kind: StatefulSet, value: {replicas: 1}}, {state: gone}]
    - {do: expect, kind: PersistentVolumeClaim, count: 1}
    - &scale_up {do: patch, kind: StatefulSet, value: {replicas: 2}}
    - {do: expect, state: new, saying: unbound immediate}
- cases: [10-scaled-retain]
  release: "1.34"
  steps: [*scale_down, {do: expect, kind: PersistentVolumeClaim, count: 2}, *scale_up, *two_ready]

- cases: [11-rolling]
  release: "1.34"
  steps: [&one_endpoint {do: expect-endpoints}, *update, *updated, *one_endpoint]
- cases: [11-recreate]
  release: "1.34"
  steps: [*one_endpoint, *update, *updated, &back_again {do: expect-endpoints, was_dark: true}]
- cases: [11-drain-alone]
  release: "1.34"
  steps: [*one_endpoint, *drain, *back_again]
- cases: [11-drain-budget]
  release: "1.34"
  steps: [&two_endpoints {do: expect-endpoints, count: 2}, *drain, *two_ready, *two_endpoints]
- cases: [11-port-named, 11-port-numbered, 11-port-sidecar, 11-unready-published]
  release: "1.34"
  kubelet: *one_is_unready
  steps: [*two_endpoints, &delete_web {do: delete, kind: Deployment, name: web}, {state: gone}, *one_endpoint]
- cases: [11-port-lacking, 11-port-protocol, 11-unready]
  release: "1.34"
  kubelet: *one_is_unready
  steps: [{state: running, count: 2}, *one_endpoint, *delete_web, &dark {do: expect-endpoints, count: 0, was_dark: true}]
- cases: [11-terminating]
  release: "1.34"
  kubelet: *leaves_terminating
  steps: [*one_endpoint, *delete_web, {state: deleted}, *dark, *none_gone]
- cases: [11-terminating-published]
  release: "1.34"
  kubelet: *leaves_terminating
  steps: [*one_endpoint, *delete_web, {state: deleted}, *one_endpoint]
