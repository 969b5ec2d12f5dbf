apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels: { kubernetes.io/hostname: node-a }
status:
  allocatable: { cpu: "2", memory: 8Gi, pods: "110" }
