apiVersion: v1
kind: Pod
metadata:
  name: small-1
spec:
  priorityClassName: high
  containers:
    - name: small-1
      image: small-1:1
      resources: { requests: { cpu: "1" } }
---
apiVersion: v1
kind: Pod
metadata:
  name: small-2
spec:
  priorityClassName: high
  containers:
    - name: small-2
      image: small-2:1
      resources: { requests: { cpu: "1" } }
