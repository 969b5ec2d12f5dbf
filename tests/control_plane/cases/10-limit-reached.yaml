# Two pods with a volume each, on a node that can attach one.
apiVersion: v1
kind: Namespace
metadata: { name: 10-limit-reached }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-limit-reached
  labels: { case: 10-limit-reached, kubernetes.io/hostname: 10-limit-reached, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: { name: 10-limit-reached }
spec: { drivers: [{ name: ebs.csi.aws.com, nodeID: 10-limit-reached, allocatable: { count: 1 } }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: 10-limit-reached }
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: web, namespace: 10-limit-reached }
spec:
  replicas: 2
  serviceName: web
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { storageClassName: 10-limit-reached, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 10-limit-reached }
      containers: [{ name: main, image: "example.invalid/app:v1", volumeMounts: [{ name: data, mountPath: /data }] }]
