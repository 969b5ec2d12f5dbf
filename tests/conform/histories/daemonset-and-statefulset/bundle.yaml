apiVersion: v1
kind: Namespace
metadata:
  name: random-24
---
apiVersion: v1
kind: Node
metadata:
  name: random-24-node-1
  labels:
    kubernetes.io/hostname: random-24-node-1
    topology.kubernetes.io/zone: b
    story: random-24
    disk: ssd
spec: {}
status:
  capacity:
    cpu: '1'
    memory: 8Gi
    pods: '110'
  allocatable:
    cpu: '1'
    memory: 8Gi
    pods: '110'
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: v1
kind: Node
metadata:
  name: random-24-node-2
  labels:
    kubernetes.io/hostname: random-24-node-2
    topology.kubernetes.io/zone: b
    story: random-24
    disk: ssd
spec:
  taints:
  - key: dedicated
    value: infra
    effect: NoExecute
status:
  capacity:
    cpu: '1'
    memory: 8Gi
    pods: '110'
  allocatable:
    cpu: '1'
    memory: 8Gi
    pods: '110'
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: v1
kind: Node
metadata:
  name: random-24-node-3
  labels:
    kubernetes.io/hostname: random-24-node-3
    topology.kubernetes.io/zone: b
    story: random-24
    disk: hdd
spec: {}
status:
  capacity:
    cpu: '2'
    memory: 8Gi
    pods: '110'
  allocatable:
    cpu: '2'
    memory: 8Gi
    pods: '110'
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: web
  namespace: random-24
  labels:
    app: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      nodeSelector:
        story: random-24
      restartPolicy: Always
      containers:
      - name: main
        image: example.invalid/app:v1
        resources:
          requests:
            cpu: '1'
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: work
  namespace: random-24
  labels:
    app: work
spec:
  selector:
    matchLabels:
      app: work
  template:
    metadata:
      labels:
        app: work
    spec:
      nodeSelector:
        story: random-24
      restartPolicy: Always
      containers:
      - name: main
        image: example.invalid/app:v1
        resources:
          requests:
            cpu: 500m
  replicas: 1
  serviceName: work
  podManagementPolicy: Parallel
