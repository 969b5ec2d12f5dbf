# Source: https://github.com/kubernetes/kubernetes/issues/116891
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i17-anti-affinity-rollout }
spec:
  description: Required anti-affinity on every node leaves a default rollout unable to add or remove a pod.
  manifests: [nodes.yaml, web.yaml, pods.yaml]
  properties: [rollout_completes]
  variants:
    - name: reported
      description: The default 25% rounds to a surge of one pod and no pod unavailable.
      events: ["apply:web-v2.yaml"]
      expect: { rollout_completes: violated }
    - name: max-unavailable
      description: With maxUnavailable 1, an old pod makes room first.
      events: ["apply:web-v2-max-unavailable.yaml"]
      expect: { rollout_completes: holds }
    - name: spare-node
      description: A third node takes the surge pod.
      manifests: [nodes.yaml, spare-node.yaml, web.yaml, pods.yaml]
      events: ["apply:web-v2.yaml"]
      expect: { rollout_completes: holds }
