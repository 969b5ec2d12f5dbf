# Source: https://github.com/kubernetes/kubernetes/issues/113139
# Unlike the source: a drain cordons the node and removes the pod. The node does not die.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i22-claim-not-made-again }
spec:
  description: A StatefulSet's pod is made again just before its claim is deleted, and nothing makes the claim again.
  manifests: [nodes.yaml, storage.yaml, db.yaml, pod.yaml]
  events: ["drain:node-a", "delete:pvc/data-db-0"]
  properties: [pods_get_scheduled]
  variants:
    - name: reported
      description: Kubernetes 1.26 makes a claim only along with its pod.
      kubernetes: "1.26"
      expect: { pods_get_scheduled: violated }
    - name: fixed
      description: Kubernetes 1.27 makes the missing claims of a Pending pod.
      kubernetes: "1.27"
      expect: { pods_get_scheduled: holds }
