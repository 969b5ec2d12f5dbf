# A StatefulSet's claim is deleted, and then its pod is drained.
apiVersion: v1
kind: Namespace
metadata: { name: 10-claim-remade }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-claim-remade
  labels: { case: 10-claim-remade, kubernetes.io/hostname: 10-claim-remade, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-claim-remade-2
  labels: { case: 10-claim-remade, kubernetes.io/hostname: 10-claim-remade-2, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: 10-claim-remade }
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: web, namespace: 10-claim-remade }
spec:
  replicas: 1
  serviceName: web
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { storageClassName: 10-claim-remade, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 10-claim-remade }
      containers: [{ name: main, image: "example.invalid/app:v1", volumeMounts: [{ name: data, mountPath: /data }] }]
