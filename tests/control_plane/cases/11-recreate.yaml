# The strategy Recreate, behind a Service.
apiVersion: v1
kind: Namespace
metadata: { name: 11-recreate }
---
apiVersion: v1
kind: Node
metadata:
  name: 11-recreate
  labels: { case: 11-recreate, kubernetes.io/hostname: 11-recreate }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Service
metadata: { name: web, namespace: 11-recreate }
spec: { selector: { app: web }, ports: [{ port: 80 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 11-recreate }
spec:
  replicas: 1
  strategy: { type: Recreate }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 11-recreate }
      containers: [{ name: main, image: "example.invalid/app:v1" }]
