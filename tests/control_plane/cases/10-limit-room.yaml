# Two pods with a volume each, on a node that can attach two.
apiVersion: v1
kind: Namespace
metadata: { name: 10-limit-room }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-limit-room
  labels: { case: 10-limit-room, kubernetes.io/hostname: 10-limit-room, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: { name: 10-limit-room }
spec: { drivers: [{ name: ebs.csi.aws.com, nodeID: 10-limit-room, allocatable: { count: 2 } }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: 10-limit-room }
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: web, namespace: 10-limit-room }
spec:
  replicas: 2
  serviceName: web
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { storageClassName: 10-limit-room, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 10-limit-room }
      containers: [{ name: main, image: "example.invalid/app:v1", volumeMounts: [{ name: data, mountPath: /data }] }]
