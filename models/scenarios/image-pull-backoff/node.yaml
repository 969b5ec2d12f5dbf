apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels: { kubernetes.io/hostname: node-a }
status:
  allocatable: { cpu: "4", memory: 16Gi, pods: "110" }
