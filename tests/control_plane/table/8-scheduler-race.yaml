# The Node changes while a proxy holds back the scheduler's binding or its watch of Nodes.

- cases: [8-scheduler-race]
  releases: [1.18, 1.34]
  observed: After a NoSchedule taint, a held binding lands and the pod stays. A pod that comes 1 s later is not bound.
  observers: [stand_in, race]
  options: &no_schedule --event taint:$case:dedicated=infra:NoSchedule
  set: starts_pods=false ending=LeftAlone
  holds: [held_binding_lands, later_pod_is_never_bound, bound_pod_is_not_deleted]

- cases: [8-scheduler-race]
  releases: [1.18, 1.34]
  observed: With the watch held, the later pod is bound too.
  observers: [stand_in, race]
  options: *no_schedule
  set: starts_pods=false ending=LeftAlone scheduler_lag=unbounded
  violated: [later_pod_is_never_bound]

- cases: [8-scheduler-race]
  releases: [1.18, 1.34]
  observed: After a NoExecute taint, a held binding lands and the pod is deleted. A pod that comes 1 s later is not bound.
  observers: [stand_in, race]
  options: &no_execute --event taint:$case:dedicated=infra:NoExecute
  set: starts_pods=false ending=LeftAlone
  holds: [held_binding_lands, later_pod_is_never_bound, bound_pod_is_deleted]

- cases: [8-scheduler-race]
  releases: [1.18, 1.34]
  observed: With the watch held, the later pod is bound too.
  observers: [stand_in, race]
  options: *no_execute
  set: starts_pods=false ending=LeftAlone scheduler_lag=unbounded
  violated: [later_pod_is_never_bound]

- cases: [8-scheduler-race]
  releases: [1.18, 1.34]
  observed: After a cordon, a held binding lands and the pod stays. A pod that comes 1 s later is not bound.
  observers: [stand_in, race]
  options: &cordon --event drain:$case --set drain_delay=unbounded
  set: starts_pods=false ending=LeftAlone
  holds: [held_binding_lands, later_pod_is_never_bound, bound_pod_is_not_deleted]

- cases: [8-scheduler-race]
  releases: [1.18, 1.34]
  observed: With the watch held, the later pod is bound too.
  observers: [stand_in, race]
  options: *cordon
  set: starts_pods=false ending=LeftAlone scheduler_lag=unbounded
  violated: [later_pod_is_never_bound]

- cases: [8-scheduler-race]
  releases: [1.18, 1.34]
  observed: After the Node's deletion, a held binding lands and the pod stays. A pod that comes 1 s later is not bound.
  observers: [stand_in, race]
  options: &deletion --event delete:Node/$case
  set: starts_pods=false ending=LeftAlone
  holds: [held_binding_lands, later_pod_is_never_bound, bound_pod_is_not_deleted]

- cases: [8-scheduler-race]
  releases: [1.18, 1.34]
  observed: With the watch held, the later pod is bound too.
  observers: [stand_in, race]
  options: *deletion
  set: starts_pods=false ending=LeftAlone scheduler_lag=unbounded
  violated: [later_pod_is_never_bound]

- cases: [8-scheduler-race]
  releases: [1.18, 1.34]
  observed: A binding that is held for 40 s still lands.
  observers: [stand_in, race]
  options: *no_schedule
  set: starts_pods=false ending=LeftAlone held_for=40s bind_latency=unbounded
  holds: [held_binding_lands]
