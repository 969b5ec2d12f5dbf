apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: { kubernetes.io/hostname: node-1, pool: workers }
  annotations: { cluster-autoscaler.kubernetes.io/scale-down-disabled: "true" }
status:
  allocatable: { cpu: "2", memory: 8Gi, pods: "110" }
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: { kubernetes.io/hostname: node-2, pool: workers }
status:
  allocatable: { cpu: "2", memory: 8Gi, pods: "110" }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
  replicas: 2
  serviceName: db
  selector:
    matchLabels: { app: db }
  template:
    metadata:
      labels: { app: db }
    spec:
      terminationGracePeriodSeconds: 600
      containers:
        - name: db
          image: example.com/db:1.0
          resources:
            requests: { cpu: 100m }
---
apiVersion: v1
kind: Pod
metadata:
  name: db-0
  labels: { app: db }
  ownerReferences:
    - { apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true }
spec:
  nodeName: node-2
  terminationGracePeriodSeconds: 600
  containers:
    - name: db
      image: example.com/db:1.0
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
  name: db-1
  labels: { app: db }
  ownerReferences:
    - { apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true }
spec:
  nodeName: node-2
  terminationGracePeriodSeconds: 600
  containers:
    - name: db
      image: example.com/db:1.0
      resources:
        requests: { cpu: 100m }
status:
  phase: Running
  conditions:
    - { type: Ready, status: "True" }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: db
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: db }
