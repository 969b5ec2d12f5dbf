apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels: { kubernetes.io/hostname: node-a }
spec:
  taints:
    - { key: dedicated, value: testing, effect: NoExecute }
    - { key: dedicated, value: testing, effect: NoSchedule }
status:
  allocatable: { cpu: "4", memory: 16Gi, pods: "110" }
