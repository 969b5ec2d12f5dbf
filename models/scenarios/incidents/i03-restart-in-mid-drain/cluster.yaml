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
apiVersion: v1
kind: Pod
metadata:
  name: cache
  labels: { app: cache }
spec:
  nodeName: node-1
  containers:
    - name: cache
      image: example.com/cache:1.0
      resources:
        requests: { cpu: 500m }
status:
  phase: Running
  conditions:
    - { type: Ready, status: "True" }
---
apiVersion: v1
kind: Pod
metadata:
  name: worker
  labels: { app: worker }
  annotations: { cluster-autoscaler.kubernetes.io/safe-to-evict: "true" }
spec:
  nodeName: node-2
  containers:
    - name: worker
      image: example.com/worker:1.0
      resources:
        requests: { cpu: 500m }
status:
  phase: Running
  conditions:
    - { type: Ready, status: "True" }
