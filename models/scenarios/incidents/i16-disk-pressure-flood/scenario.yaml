# Source: https://github.com/kubernetes/kubernetes/issues/94245
# Unlike the source: failed pods leave their slots, so they do not pile up.
# With the fix: the churn stops because the pod stays Pending.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i16-disk-pressure-flood }
spec:
  description: A ReplicaSet replaces pods as fast as a kubelet under disk pressure rejects them.
  properties: [no_pod_churn, pod_creation_rate]
  variants:
    - name: reported
      description: A nodeName gets the pod past the scheduler, and so past the node's taint.
      manifests: [node.yaml, pinned.yaml]
      expect: { no_pod_churn: violated, pod_creation_rate: { verdict: violated, worst_case: unbounded } }
    - name: node-selector
      description: A nodeSelector in place of nodeName, which leaves one pod Pending instead.
      manifests: [node.yaml, node-selector.yaml]
      properties: [no_pod_churn, pod_creation_rate, pods_get_scheduled]
      expect:
        no_pod_churn: holds
        pod_creation_rate: { verdict: holds, worst_case: 1 }
        pods_get_scheduled: violated
