apiVersion: v1
kind: Namespace
metadata:
  name: 10-scaled-retain
---
apiVersion: v1
kind: Node
metadata:
  name: 10-scaled-retain
  labels:
    case: 10-scaled-retain
    kubernetes.io/hostname: 10-scaled-retain
    topology.kubernetes.io/zone: a
  annotations:
    volumes.kubernetes.io/controller-managed-attach-detach: 'true'
status:
  allocatable:
    cpu: '4'
    memory: 8Gi
    pods: '110'
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: 10-scaled-retain
provisioner: kubernetes.io/no-provisioner
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: 10-scaled-retain-1
spec:
  storageClassName: 10-scaled-retain
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  csi:
    driver: ebs.csi.aws.com
    volumeHandle: 10-scaled-retain-1
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: 10-scaled-retain-2
spec:
  storageClassName: 10-scaled-retain
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  csi:
    driver: ebs.csi.aws.com
    volumeHandle: 10-scaled-retain-2
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: web
  namespace: 10-scaled-retain
spec:
  replicas: 2
  serviceName: web
  persistentVolumeClaimRetentionPolicy:
    whenScaled: Retain
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      storageClassName: 10-scaled-retain
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      nodeSelector:
        case: 10-scaled-retain
      containers:
      - name: main
        image: example.invalid/app:v1
        volumeMounts:
        - name: data
          mountPath: /data
