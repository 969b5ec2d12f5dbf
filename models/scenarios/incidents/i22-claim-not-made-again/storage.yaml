apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: local }
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: disk-a }
spec:
  storageClassName: local
  capacity: { storage: 10Gi }
  accessModes: [ReadWriteOnce]
  local: { path: /mnt/disk }
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions: [{ key: kubernetes.io/hostname, operator: In, values: [node-a] }]
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: disk-b }
spec:
  storageClassName: local
  capacity: { storage: 10Gi }
  accessModes: [ReadWriteOnce]
  local: { path: /mnt/disk }
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions: [{ key: kubernetes.io/hostname, operator: In, values: [node-b] }]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data-db-0 }
spec:
  storageClassName: local
  volumeName: disk-a
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 10Gi } }
