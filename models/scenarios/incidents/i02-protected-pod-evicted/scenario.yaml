# Source: https://github.com/kubernetes-sigs/karpenter/issues/651
# With the fix: the pod still lands on the tainted node. The drain then waits for it.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i02-protected-pod-evicted }
spec:
  description: A do-not-disrupt pod lands on a node that Karpenter has just validated as empty, and is evicted.
  events: ["apply:pod.yaml"]
  properties: [protected_pods_left_alone]
  variants:
    - name: reported
      description: Karpenter before v1, whose drain evicts every pod.
      manifests: [node.yaml, pool-v1beta1.yaml]
      expect: { protected_pods_left_alone: violated }
    - name: v1
      description: Karpenter v1. The pod still lands on the node, but the drain waits for it.
      manifests: [node.yaml, pool.yaml]
      expect: { protected_pods_left_alone: holds }
