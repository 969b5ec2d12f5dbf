# A rollout under a full quota, in which an old pod may go first.
apiVersion: v1
kind: Namespace
metadata: { name: 9-surge-unavailable }
---
apiVersion: v1
kind: Node
metadata:
  name: 9-surge-unavailable
  labels: { case: 9-surge-unavailable, kubernetes.io/hostname: 9-surge-unavailable }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: quota, namespace: 9-surge-unavailable }
spec: { hard: { pods: "2" } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 9-surge-unavailable }
spec:
  replicas: 2
  strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 1 } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 9-surge-unavailable }
      containers: [{ name: main, image: "example.invalid/app:v1" }]
