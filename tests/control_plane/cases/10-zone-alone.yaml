# A pod with a zonal volume is drained, and the other node is in another zone.
apiVersion: v1
kind: Namespace
metadata: { name: 10-zone-alone }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-zone-alone
  labels: { case: 10-zone-alone, kubernetes.io/hostname: 10-zone-alone, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-zone-alone-2
  labels: { case: 10-zone-alone, kubernetes.io/hostname: 10-zone-alone-2, topology.kubernetes.io/zone: b }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: 10-zone-alone }
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: web, namespace: 10-zone-alone }
spec:
  replicas: 1
  serviceName: web
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { storageClassName: 10-zone-alone, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 10-zone-alone }
      containers: [{ name: main, image: "example.invalid/app:v1", volumeMounts: [{ name: data, mountPath: /data }] }]
