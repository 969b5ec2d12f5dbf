apiVersion: v1
kind: Pod
metadata:
  name: tenant-1
spec:
  nodeName: node-1
  containers:
    - name: tenant-1
      image: tenant-1:1
      resources: { requests: { cpu: "3" } }
status: { phase: Running }
---
apiVersion: v1
kind: Pod
metadata:
  name: tenant-2
spec:
  nodeName: node-2
  containers:
    - name: tenant-2
      image: tenant-2:1
      resources: { requests: { cpu: "3" } }
status: { phase: Running }
