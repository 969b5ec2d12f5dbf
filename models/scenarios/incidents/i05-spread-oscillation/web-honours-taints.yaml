apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector:
            matchLabels: { app: web }
      containers:
        - name: web
          image: example.com/web:1.0
          resources:
            requests: { cpu: 100m }
---
apiVersion: v1
kind: Pod
metadata:
  name: web-x7k2p
  labels: { app: web }
  ownerReferences:
    - { apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true }
spec:
  nodeName: node-1
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: kubernetes.io/hostname
      whenUnsatisfiable: DoNotSchedule
      nodeTaintsPolicy: Honor
      labelSelector:
        matchLabels: { app: web }
  containers:
    - name: web
      image: example.com/web:1.0
      resources:
        requests: { cpu: 100m }
status:
  phase: Running
  conditions:
    - { type: Ready, status: "True" }
---
apiVersion: v1
kind: Pod
metadata:
  name: web-m4q9z
  labels: { app: web }
  ownerReferences:
    - { apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true }
spec:
  nodeName: node-2
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: kubernetes.io/hostname
      whenUnsatisfiable: DoNotSchedule
      nodeTaintsPolicy: Honor
      labelSelector:
        matchLabels: { app: web }
  containers:
    - name: web
      image: example.com/web:1.0
      resources:
        requests: { cpu: 100m }
status:
  phase: Running
  conditions:
    - { type: Ready, status: "True" }
