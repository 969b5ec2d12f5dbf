apiVersion: v1
kind: Node
metadata:
  name: node-a
status:
  allocatable: { cpu: "4", memory: 16Gi, pods: "110" }
---
apiVersion: v1
kind: Node
metadata:
  name: node-b
status:
  allocatable: { cpu: "4", memory: 16Gi, pods: "110" }
---
# A DaemonSet's pod does not stop the autoscaler from finding a node empty.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-shipper
spec:
  selector:
    matchLabels: { app: log-shipper }
  template:
    metadata:
      labels: { app: log-shipper }
    spec:
      containers:
        - name: shipper
          image: example.com/log-shipper:1.0
          resources:
            requests: { cpu: 100m, memory: 128Mi }
