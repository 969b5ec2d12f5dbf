apiVersion: v1
kind: Namespace
metadata:
  name: 10-attach-many
---
apiVersion: v1
kind: Node
metadata:
  name: 10-attach-many
  labels:
    case: 10-attach-many
    kubernetes.io/hostname: 10-attach-many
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
apiVersion: v1
kind: Node
metadata:
  name: 10-attach-many-2
  labels:
    case: 10-attach-many
    kubernetes.io/hostname: 10-attach-many-2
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
  name: 10-attach-many
provisioner: kubernetes.io/no-provisioner
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: 10-attach-many-1
spec:
  storageClassName: 10-attach-many
  accessModes:
  - ReadWriteMany
  capacity:
    storage: 1Gi
  csi:
    driver: ebs.csi.aws.com
    volumeHandle: 10-attach-many-1
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: 10-attach-many
spec:
  storageClassName: 10-attach-many
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: 10-attach-many
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      nodeSelector:
        case: 10-attach-many
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: data
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels:
                app: web
      containers:
      - name: main
        image: example.invalid/app:v1
        volumeMounts:
        - name: data
          mountPath: /data
