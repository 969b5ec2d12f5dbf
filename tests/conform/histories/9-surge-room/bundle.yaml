apiVersion: v1
kind: Namespace
metadata:
  name: 9-surge-room
---
apiVersion: v1
kind: Node
metadata:
  name: 9-surge-room
  labels:
    case: 9-surge-room
    kubernetes.io/hostname: 9-surge-room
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
kind: ResourceQuota
metadata:
  name: quota
  namespace: 9-surge-room
spec:
  hard:
    pods: '3'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: 9-surge-room
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      nodeSelector:
        case: 9-surge-room
      containers:
      - name: main
        image: example.invalid/app:v1
