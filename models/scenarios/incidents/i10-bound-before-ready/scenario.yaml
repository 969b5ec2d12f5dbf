# Source: https://github.com/kubernetes/kubernetes/issues/72129
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i10-bound-before-ready }
spec:
  description: The scheduler binds a pod to a new node before the node controller has tainted it as not ready.
  manifests: [cluster.yaml]
  kubernetes: "1.18"
  autoscaler: "1.18"
  set: { nodes_register_unready: true }
  properties: [no_pod_on_unready_node]
  variants:
    - name: reported
      description: As in Kubernetes 1.12.0, a Node registers with no taint.
      set: { taint_nodes_at_admission: false }
      expect: { no_pod_on_unready_node: violated }
    - name: fixed
      description: The API server taints each Node as it is created.
      properties: [no_pod_on_unready_node, pods_get_scheduled]
      expect: { no_pod_on_unready_node: holds, pods_get_scheduled: holds }
