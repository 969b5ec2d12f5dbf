apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: { kubernetes.io/hostname: node-1, karpenter.sh/nodepool: default }
status:
  allocatable: { cpu: "4", memory: 16Gi, pods: "110" }
