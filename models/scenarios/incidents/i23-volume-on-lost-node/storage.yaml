apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: block }
provisioner: csi.hetzner.cloud
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data }
spec:
  storageClassName: block
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 10Gi } }
