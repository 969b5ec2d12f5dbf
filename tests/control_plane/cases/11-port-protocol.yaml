# A Service selects two apps, and web is deleted. The other's port of that name is for UDP.
apiVersion: v1
kind: Namespace
metadata: { name: 11-port-protocol }
---
apiVersion: v1
kind: Node
metadata:
  name: 11-port-protocol
  labels: { case: 11-port-protocol, kubernetes.io/hostname: 11-port-protocol }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Service
metadata: { name: web, namespace: 11-port-protocol }
spec: { selector: { tier: front }, ports: [{ port: 80, targetPort: http }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 11-port-protocol }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web, tier: front } }
    spec:
      nodeSelector: { case: 11-port-protocol }
      containers: [{ name: main, image: "example.invalid/app:v1", ports: [{ name: http, containerPort: 8080 }] }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: other, namespace: 11-port-protocol }
spec:
  replicas: 1
  selector: { matchLabels: { app: other } }
  template:
    metadata: { labels: { app: other, tier: front } }
    spec:
      nodeSelector: { case: 11-port-protocol }
      containers: [{ name: main, image: "example.invalid/app:v1", ports: [{ name: http, containerPort: 8080, protocol: UDP }] }]
