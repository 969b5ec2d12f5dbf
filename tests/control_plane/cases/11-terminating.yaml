# A pod behind a Service is deleted, and is slow to go.
apiVersion: v1
kind: Namespace
metadata: { name: 11-terminating }
---
apiVersion: v1
kind: Node
metadata:
  name: 11-terminating
  labels: { case: 11-terminating, kubernetes.io/hostname: 11-terminating }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Service
metadata: { name: web, namespace: 11-terminating }
spec: { selector: { app: web }, ports: [{ port: 80 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 11-terminating }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 11-terminating }
      containers: [{ name: main, image: "example.invalid/app:v1", lifecycle: { preStop: { sleep: { seconds: 20 } } } }]
