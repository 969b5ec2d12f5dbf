# Source: https://github.com/hetznercloud/csi-driver/issues/337
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i23-volume-on-lost-node }
spec:
  description: A pod that stays Terminating on a lost node keeps its volume, and its replacement gets a Multi-Attach error.
  manifests: [nodes.yaml, storage.yaml, demo.yaml, pod.yaml]
  faults: [node-loss=1]
  properties: [replicas_converge]
  variants:
    - name: reported
      description: Nothing has to delete the Node.
      expect: { replicas_converge: violated }
    - name: node-deleted
      description: Once the Node is deleted the pod goes, and the volume is detached six minutes later.
      set: { cloud_deletes_lost_nodes: true }
      expect: { replicas_converge: holds }
