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
