# A rollout on one node, with a ReadWriteOnce volume.
apiVersion: v1
kind: Namespace
metadata: { name: 10-attach-same-node }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-attach-same-node
  labels: { case: 10-attach-same-node, kubernetes.io/hostname: 10-attach-same-node, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: 10-attach-same-node }
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data, namespace: 10-attach-same-node }
spec: { storageClassName: 10-attach-same-node, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 10-attach-same-node }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 10-attach-same-node }
      volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }]
      containers: [{ name: main, image: "example.invalid/app:v1", volumeMounts: [{ name: data, mountPath: /data }] }]
