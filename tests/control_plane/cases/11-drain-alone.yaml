# The one pod behind a Service is drained.
apiVersion: v1
kind: Namespace
metadata: { name: 11-drain-alone }
---
apiVersion: v1
kind: Node
metadata:
  name: 11-drain-alone
  labels: { case: 11-drain-alone, kubernetes.io/hostname: 11-drain-alone }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Node
metadata:
  name: 11-drain-alone-2
  labels: { case: 11-drain-alone, kubernetes.io/hostname: 11-drain-alone-2 }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Service
metadata: { name: web, namespace: 11-drain-alone }
spec: { selector: { app: web }, ports: [{ port: 80 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 11-drain-alone }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 11-drain-alone }
      containers: [{ name: main, image: "example.invalid/app:v1" }]
