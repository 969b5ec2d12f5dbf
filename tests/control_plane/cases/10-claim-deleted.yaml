# A Deployment's claim is deleted, and then its pod is drained.
apiVersion: v1
kind: Namespace
metadata: { name: 10-claim-deleted }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-claim-deleted
  labels: { case: 10-claim-deleted, kubernetes.io/hostname: 10-claim-deleted, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-claim-deleted-2
  labels: { case: 10-claim-deleted, kubernetes.io/hostname: 10-claim-deleted-2, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: 10-claim-deleted }
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data, namespace: 10-claim-deleted }
spec: { storageClassName: 10-claim-deleted, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 10-claim-deleted }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 10-claim-deleted }
      volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }]
      containers: [{ name: main, image: "example.invalid/app:v1", volumeMounts: [{ name: data, mountPath: /data }] }]
