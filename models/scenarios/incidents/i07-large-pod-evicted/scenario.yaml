# Source: https://github.com/kubernetes-sigs/descheduler/issues/1695
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i07-large-pod-evicted }
spec:
  description: A pod that overloads any node by itself is evicted on every run of the descheduler.
  properties: [evictions_stop]
  variants:
    - name: reported
      description: The pod requests 75% of a node's memory, and the target is 70%.
      manifests: [nodes.yaml, cache.yaml, policy.yaml]
      expect: { evictions_stop: violated }
    - name: higher-target
      description: The target is 80%.
      manifests: [nodes.yaml, cache.yaml, higher-target.yaml]
      expect: { evictions_stop: holds }
