apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: { kubernetes.io/hostname: worker-1 }
status:
  allocatable: { cpu: 1930m, memory: 7Gi, pods: 110 }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
  labels: { kubernetes.io/hostname: worker-2 }
status:
  allocatable: { cpu: 1930m, memory: 7Gi, pods: 110 }
---
apiVersion: v1
kind: Node
metadata:
  name: infra-1
  labels: { kubernetes.io/hostname: infra-1 }
spec:
  taints: [{ key: dedicated, value: infra, effect: NoExecute }]
status:
  allocatable: { cpu: 1930m, memory: 7Gi, pods: 110 }
