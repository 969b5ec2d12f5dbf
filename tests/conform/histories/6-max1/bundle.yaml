apiVersion: v1
kind: Namespace
metadata:
  name: 6-max1
---
apiVersion: v1
kind: Node
metadata:
  name: 6-max1
  labels:
    kubernetes.io/hostname: 6-max1
status:
  capacity:
    cpu: '4'
    memory: 8Gi
    pods: '110'
  allocatable:
    cpu: '4'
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
  namespace: 6-max1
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
        kubernetes.io/hostname: 6-max1
      restartPolicy: Always
      containers:
      - name: main
        image: example.invalid/app:v1
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: budget
  namespace: 6-max1
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: web
