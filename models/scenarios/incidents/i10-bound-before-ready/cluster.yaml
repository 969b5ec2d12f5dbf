apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: { kubernetes.io/hostname: node-1, pool: workers }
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
        requests: { cpu: 1500m }
status:
  phase: Running
  conditions:
    - { type: Ready, status: "True" }
---
# It does not fit beside the other.
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: { app: web }
spec:
  containers:
    - name: web
      image: example.com/web:1.0
      resources:
        requests: { cpu: 1500m }
