# What gives the library's types their sizes when a model has no manifests of its own. With two nodes and two pods, a
# loop that depends on its order shows. More would only make each keystroke slower.
apiVersion: v1
kind: Node
metadata: { name: node-a }
status: { allocatable: { cpu: "4", memory: 16Gi, pods: "110" } }
---
apiVersion: v1
kind: Node
metadata: { name: node-b }
status: { allocatable: { cpu: "4", memory: 16Gi, pods: "110" } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers: [{ name: web, image: web:1.0 }]
---
apiVersion: v1
kind: Pod
metadata: { name: tool }
spec:
  containers: [{ name: tool, image: tool:1.0 }]
