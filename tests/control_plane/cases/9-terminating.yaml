# A pod that fills a quota is drained, and is slow to go.
apiVersion: v1
kind: Namespace
metadata: { name: 9-terminating }
---
apiVersion: v1
kind: Node
metadata:
  name: 9-terminating
  labels: { case: 9-terminating, kubernetes.io/hostname: 9-terminating }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Node
metadata:
  name: 9-terminating-2
  labels: { case: 9-terminating, kubernetes.io/hostname: 9-terminating-2 }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: quota, namespace: 9-terminating }
spec: { hard: { pods: "1" } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 9-terminating }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 9-terminating }
      containers: [{ name: main, image: "example.invalid/app:v1" }]
