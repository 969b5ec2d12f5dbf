# Source: https://github.com/kubernetes/kubernetes/issues/90794
# Unlike the source: the taint that comes and goes is unreachable, not not-ready.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i13-stale-eviction-timer }
spec:
  description: An eviction timer survives its node's recovery, because the node has another NoExecute taint.
  manifests: [cluster.yaml]
  faults: [node-outage=1]
  properties: [tolerant_pods_stay]
  variants:
    - name: reported
      description: Kubernetes 1.18.0 cancels a timer only when no NoExecute taint is left.
      kubernetes: "1.18"
      expect: { tolerant_pods_stay: violated }
    - name: fixed
      description: Kubernetes 1.19 cancels it when the pod tolerates without limit those that are left.
      kubernetes: "1.19"
      expect: { tolerant_pods_stay: holds }
