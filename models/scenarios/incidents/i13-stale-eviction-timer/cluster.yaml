apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: { kubernetes.io/hostname: node-1 }
spec:
  taints:
    - { key: dedicated, value: db, effect: NoExecute }
status:
  allocatable: { cpu: "2", memory: 8Gi, pods: "110" }
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: { kubernetes.io/hostname: node-2 }
status:
  allocatable: { cpu: "2", memory: 8Gi, pods: "110" }
---
# Admission adds the usual tolerations of 300 s for a node that is not ready or unreachable.
apiVersion: v1
kind: Pod
metadata:
  name: db
  labels: { app: db }
spec:
  nodeName: node-1
  tolerations:
    - { key: dedicated, value: db, effect: NoExecute }
  containers:
    - name: db
      image: example.com/db:1.0
      resources:
        requests: { cpu: 500m }
status:
  phase: Running
  conditions:
    - { type: Ready, status: "True" }
