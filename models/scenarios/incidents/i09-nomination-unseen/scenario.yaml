# Source: https://github.com/kubernetes/kubernetes/issues/72124
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i09-nomination-unseen }
spec:
  description: The room that a pod has preempted goes to another, before the scheduler has seen its own nomination.
  manifests: [node.yaml, pods.yaml]
  events: ["apply:small.yaml"]
  properties: [nominations_respected]
  variants:
    - name: reported
      description: A nomination counts only once it is in the scheduler's cache.
      set: { nominations_lag: true }
      expect: { nominations_respected: violated }
    - name: fixed
      description: Today's scheduler, where it counts from the next cycle on.
      expect: { nominations_respected: holds }
