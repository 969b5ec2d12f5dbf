apiVersion: v1
kind: Namespace
metadata:
  name: random-60
---
apiVersion: v1
kind: Node
metadata:
  name: random-60-node-1
  labels:
    kubernetes.io/hostname: random-60-node-1
    topology.kubernetes.io/zone: a
    story: random-60
    disk: ssd
spec: {}
status:
  capacity:
    cpu: '8'
    memory: 8Gi
    pods: '110'
  allocatable:
    cpu: '8'
    memory: 8Gi
    pods: '110'
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: v1
kind: Node
metadata:
  name: random-60-node-2
  labels:
    kubernetes.io/hostname: random-60-node-2
    topology.kubernetes.io/zone: a
    story: random-60
    disk: hdd
spec: {}
status:
  capacity:
    cpu: '8'
    memory: 8Gi
    pods: '110'
  allocatable:
    cpu: '8'
    memory: 8Gi
    pods: '110'
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: random-60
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
        story: random-60
      restartPolicy: Always
      containers:
      - name: main
        image: example.invalid/app:v1
        resources:
          requests:
            cpu: 500m
      tolerations:
      - key: dedicated
        operator: Exists
        effect: NoSchedule
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: web
            topologyKey: topology.kubernetes.io/zone
  replicas: 3
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: budget
  namespace: random-60
spec:
  maxUnavailable: 0
  selector:
    matchLabels:
      app: web
