apiVersion: v1
kind: Namespace
metadata:
  name: random-58
---
apiVersion: v1
kind: Node
metadata:
  name: random-58-node-1
  labels:
    kubernetes.io/hostname: random-58-node-1
    topology.kubernetes.io/zone: a
    story: random-58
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
  name: random-58-node-2
  labels:
    kubernetes.io/hostname: random-58-node-2
    topology.kubernetes.io/zone: a
    story: random-58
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
  name: random-58-node-3
  labels:
    kubernetes.io/hostname: random-58-node-3
    topology.kubernetes.io/zone: b
    story: random-58
    disk: hdd
spec:
  taints:
  - key: dedicated
    value: infra
    effect: NoSchedule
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
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web
  namespace: random-58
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
        story: random-58
      restartPolicy: Always
      containers:
      - name: main
        image: example.invalid/app:v1
        resources:
          requests:
            cpu: '1'
      tolerations:
      - key: dedicated
        operator: Exists
        effect: NoSchedule
  replicas: 1
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: budget
  namespace: random-58
spec:
  minAvailable: 2
  selector:
    matchLabels:
      app: web
