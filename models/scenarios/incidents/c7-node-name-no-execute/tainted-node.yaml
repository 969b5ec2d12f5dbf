apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels: { kubernetes.io/hostname: node-a }
spec:
  taints:
    - { key: maintenance, effect: NoExecute }
status:
  allocatable: { cpu: "2", memory: 8Gi, pods: "110" }
