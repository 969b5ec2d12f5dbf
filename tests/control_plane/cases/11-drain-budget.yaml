# Two pods behind a Service are drained under a budget.
apiVersion: v1
kind: Namespace
metadata: { name: 11-drain-budget }
---
apiVersion: v1
kind: Node
metadata:
  name: 11-drain-budget
  labels: { case: 11-drain-budget, kubernetes.io/hostname: 11-drain-budget }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Node
metadata:
  name: 11-drain-budget-2
  labels: { case: 11-drain-budget, kubernetes.io/hostname: 11-drain-budget-2 }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Service
metadata: { name: web, namespace: 11-drain-budget }
spec: { selector: { app: web }, ports: [{ port: 80 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 11-drain-budget }
spec:
  replicas: 2
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 11-drain-budget }
      containers: [{ name: main, image: "example.invalid/app:v1" }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: budget, namespace: 11-drain-budget }
spec: { maxUnavailable: 1, selector: { matchLabels: { app: web } } }
