# Source: https://github.com/kubernetes/kubernetes/issues/72320
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i08-unready-pods-block-drain }
spec:
  description: A budget refuses the eviction of pods that are crash-looping anyway, so a drain never ends.
  events: ["drain:node-a"]
  set: { unready_images: ["example.com/api:1.0"] }
  properties: [drain_completes]
  variants:
    - name: reported
      description: No replica is Ready, so the budget allows no disruption.
      manifests: [nodes.yaml, api.yaml, pods.yaml, budget.yaml]
      expect: { drain_completes: violated }
    - name: fixed
      description: The budget opts in to unhealthyPodEvictionPolicy AlwaysAllow, which needs 1.27.
      manifests: [nodes.yaml, api.yaml, pods.yaml, budget-always-allow.yaml]
      expect: { drain_completes: holds }
