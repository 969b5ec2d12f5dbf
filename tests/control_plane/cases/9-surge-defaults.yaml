# A rollout under a quota that is filled by the default limits of a LimitRange.
apiVersion: v1
kind: Namespace
metadata: { name: 9-surge-defaults }
---
apiVersion: v1
kind: Node
metadata:
  name: 9-surge-defaults
  labels: { case: 9-surge-defaults, kubernetes.io/hostname: 9-surge-defaults }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: LimitRange
metadata: { name: limits, namespace: 9-surge-defaults }
spec: { limits: [{ type: Container, default: { cpu: 500m } }] }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: quota, namespace: 9-surge-defaults }
spec: { hard: { limits.cpu: 1400m } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 9-surge-defaults }
spec:
  replicas: 2
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 9-surge-defaults }
      containers: [{ name: main, image: "example.invalid/app:v1" }]
