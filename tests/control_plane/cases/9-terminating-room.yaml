# A pod is drained, and is slow to go. Its quota has room for two.
apiVersion: v1
kind: Namespace
metadata: { name: 9-terminating-room }
---
apiVersion: v1
kind: Node
metadata:
  name: 9-terminating-room
  labels: { case: 9-terminating-room, kubernetes.io/hostname: 9-terminating-room }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Node
metadata:
  name: 9-terminating-room-2
  labels: { case: 9-terminating-room, kubernetes.io/hostname: 9-terminating-room-2 }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: quota, namespace: 9-terminating-room }
spec: { hard: { pods: "2" } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 9-terminating-room }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 9-terminating-room }
      containers: [{ name: main, image: "example.invalid/app:v1" }]
