# A rolling update of the one pod behind a Service.
apiVersion: v1
kind: Namespace
metadata: { name: 11-rolling }
---
apiVersion: v1
kind: Node
metadata:
  name: 11-rolling
  labels: { case: 11-rolling, kubernetes.io/hostname: 11-rolling }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Service
metadata: { name: web, namespace: 11-rolling }
spec: { selector: { app: web }, ports: [{ port: 80 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 11-rolling }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 11-rolling }
      containers: [{ name: main, image: "example.invalid/app:v1" }]
