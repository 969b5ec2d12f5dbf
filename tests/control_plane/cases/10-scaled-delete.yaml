# A StatefulSet with whenScaled: Delete is scaled down and up again. There are just two volumes.
apiVersion: v1
kind: Namespace
metadata: { name: 10-scaled-delete }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-scaled-delete
  labels: { case: 10-scaled-delete, kubernetes.io/hostname: 10-scaled-delete, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: 10-scaled-delete }
provisioner: kubernetes.io/no-provisioner
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: 10-scaled-delete-1 }
spec:
  storageClassName: 10-scaled-delete
  accessModes: [ReadWriteOnce]
  capacity: { storage: 1Gi }
  csi: { driver: ebs.csi.aws.com, volumeHandle: 10-scaled-delete-1 }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: 10-scaled-delete-2 }
spec:
  storageClassName: 10-scaled-delete
  accessModes: [ReadWriteOnce]
  capacity: { storage: 1Gi }
  csi: { driver: ebs.csi.aws.com, volumeHandle: 10-scaled-delete-2 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: web, namespace: 10-scaled-delete }
spec:
  replicas: 2
  serviceName: web
  persistentVolumeClaimRetentionPolicy: { whenScaled: Delete }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { storageClassName: 10-scaled-delete, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 10-scaled-delete }
      containers: [{ name: main, image: "example.invalid/app:v1", volumeMounts: [{ name: data, mountPath: /data }] }]
