apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: { name: high }
value: 1000
---
apiVersion: v1
kind: Pod
metadata:
  name: batch
spec:
  nodeName: node-1
  containers:
    - name: batch
      image: batch:1
      resources: { requests: { cpu: "3" } }
status: { phase: Running }
---
apiVersion: v1
kind: Pod
metadata:
  name: large
spec:
  priorityClassName: high
  containers:
    - name: large
      image: large:1
      resources: { requests: { cpu: "3" } }
