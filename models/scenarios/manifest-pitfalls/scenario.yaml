# Objects that each pass a linter, and fail together. See docs/start.md.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: manifest-pitfalls }
spec:
  description: Four common mistakes in manifests, each followed by its healthy twin.
  expect: { replicas_converge: holds, pods_get_scheduled: holds, no_pod_churn: holds }
  variants:
    - name: blocked-drain
      description: A budget that wants every replica blocks any drain.
      manifests: [nodes.yaml, web.yaml, strict-budget.yaml]
      events: ["drain:any"]
      expect: { drain_completes: violated, disruption_budget_respected: holds }
    - name: blocked-drain-mended
      description: The budget lets one pod go at a time.
      manifests: [nodes.yaml, web.yaml, loose-budget.yaml]
      events: ["drain:any"]
      expect: { drain_completes: holds, disruption_budget_respected: holds }
    - name: rollout-deadlock
      description: One replica to a node, and a rollout that must add a pod before it may remove one.
      manifests: [nodes.yaml, cache.yaml]
      events: ["apply:cache-v2.yaml"]
      expect: { replicas_converge: violated, pods_get_scheduled: violated }
    - name: rollout-deadlock-mended
      description: The rollout may remove a pod first.
      manifests: [nodes.yaml, cache.yaml]
      events: ["apply:cache-v2-makes-room.yaml"]
    - name: pinned-churn
      description: A nodeName gets past the scheduler, onto a node whose taint then drives the pod out.
      manifests: [nodes.yaml, pinned.yaml]
      expect: { no_pod_churn: violated, replicas_converge: violated }
    - name: pinned-churn-mended
      description: The pod tolerates the taint.
      manifests: [nodes.yaml, pinned-tolerant.yaml]
    - name: never-scheduled
      description: With no request, the limit is the request, and no node has that much.
      manifests: [nodes.yaml, oversized.yaml]
      expect: { pods_get_scheduled: violated, replicas_converge: violated }
    - name: never-scheduled-mended
      description: A request that fits.
      manifests: [nodes.yaml, right-sized.yaml]
