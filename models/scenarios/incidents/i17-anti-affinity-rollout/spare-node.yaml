apiVersion: v1
kind: Node
metadata:
  name: node-c
  labels: { kubernetes.io/hostname: node-c }
status:
  allocatable: { cpu: "2", memory: 8Gi, pods: "110" }
