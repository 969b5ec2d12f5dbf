# Evictions from a Deployment with two pods, A and B.

- cases: [6-min-equals-replicas, 6-max0]
  releases: [1.18, 1.34]
  observed: 429 each time. A plain DELETE works.
  observers: [stand_in, evictions]
  set: starts_pods=false answer_a=Refused answer_b=Refused answer_b_again=Refused
  holds: [answers_agree]
  scope: A replacement has to wait for the slot of the pod that it replaces.

- cases: [6-two-budgets]
  releases: [1.18, 1.34]
  observed: 500, although either budget alone would allow it.
  observers: [stand_in, evictions]
  set: starts_pods=false answer_a=Refused answer_b=Refused answer_b_again=Refused
  holds: [answers_agree]
  scope: A replacement has to wait for the slot of the pod that it replaces.

- cases: [6-min-equals-replicas, 6-max0, 6-two-budgets]
  releases: [1.18, 1.34]
  observed: No Ready pod can be evicted, so no drain could end.
  options: --event drain:$case
  violated: [drain_completes]

- cases: [6-max1]
  releases: [1.18, 1.34]
  observed: A 201, B 429, and B 201 once the replacement is Ready.
  observers: [stand_in, evictions]
  set: starts_pods=false answer_a=Granted answer_b=Refused answer_b_again=Granted
  holds: [answers_agree]
  scope: A replacement has to wait for the slot of the pod that it replaces.

- cases: [6-unready-min2]
  releases: [1.18, 1.34]
  observed: A 429, B 429.
  observers: [stand_in, evictions]
  set: starts_pods=false pod_a=Unready answer_a=Refused answer_b=Refused
  holds: [answers_agree]
  scope: A replacement has to wait for the slot of the pod that it replaces.

- cases: [6-unready-min1, 6-unready-max1, 6-unready-always-allow]
  releases: [1.34]
  observed: A 201, B 429.
  observers: [stand_in, evictions]
  set: starts_pods=false pod_a=Unready answer_a=Granted answer_b=Refused
  holds: [answers_agree]
  scope: A replacement has to wait for the slot of the pod that it replaces.

- cases: [6-unready-min1, 6-unready-max1]
  releases: [1.18]
  observed: A 429, B 429.
  observers: [stand_in, evictions]
  set: starts_pods=false pod_a=Unready answer_a=Refused answer_b=Refused
  holds: [answers_agree]
  scope: A replacement has to wait for the slot of the pod that it replaces.

- cases: [6-pending-min2]
  releases: [1.34]
  observed: A 201, B 429.
  observers: [stand_in, evictions]
  set: starts_pods=false pod_a=NotStarted answer_a=Granted answer_b=Refused
  holds: [answers_agree]
  scope: A replacement has to wait for the slot of the pod that it replaces.

- cases: [6-pending-min2]
  releases: [1.18]
  observed: A 429, B 429.
  observers: [stand_in, evictions]
  set: starts_pods=false pod_a=NotStarted answer_a=Refused answer_b=Refused
  holds: [answers_agree]
  scope: A replacement has to wait for the slot of the pod that it replaces.
