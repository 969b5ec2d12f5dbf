# Two pods that share a volume, on a node that can attach one.
apiVersion: v1
kind: Namespace
metadata: { name: 10-limit-shared }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-limit-shared
  labels: { case: 10-limit-shared, kubernetes.io/hostname: 10-limit-shared, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: { name: 10-limit-shared }
spec: { drivers: [{ name: ebs.csi.aws.com, nodeID: 10-limit-shared, allocatable: { count: 1 } }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: 10-limit-shared }
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data, namespace: 10-limit-shared }
spec: { storageClassName: 10-limit-shared, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 10-limit-shared }
spec:
  replicas: 2
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 10-limit-shared }
      volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }]
      containers: [{ name: main, image: "example.invalid/app:v1", volumeMounts: [{ name: data, mountPath: /data }] }]
