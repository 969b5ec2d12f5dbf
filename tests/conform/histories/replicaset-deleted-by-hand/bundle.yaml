apiVersion: v1
kind: Node
metadata:
  labels:
    kubernetes.io/hostname: delrs-1
    s: delrs
  name: delrs-1
status:
  allocatable:
    cpu: '4'
    memory: 8Gi
    pods: '110'
  capacity:
    cpu: '4'
    memory: 8Gi
    pods: '110'
  conditions:
  - status: 'True'
    type: Ready
---
apiVersion: v1
kind: Node
metadata:
  labels:
    kubernetes.io/hostname: delrs-2
    s: delrs
  name: delrs-2
status:
  allocatable:
    cpu: '4'
    memory: 8Gi
    pods: '110'
  capacity:
    cpu: '4'
    memory: 8Gi
    pods: '110'
  conditions:
  - status: 'True'
    type: Ready
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: delrs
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
      containers:
      - image: app:v1
        name: main
      nodeSelector:
        s: delrs
