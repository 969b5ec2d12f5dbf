apiVersion: apps/v1
kind: Deployment
metadata:
  name: server
  annotations:
    kuberace/ready-after: 45s
spec:
  replicas: 1
  selector: { matchLabels: { app: server } }
  template:
    metadata: { labels: { app: server } }
    spec:
      containers:
        - name: server
          image: example.com/server:1.0
          readinessProbe:
            httpGet: { path: /health, port: 8000 }
          livenessProbe:
            httpGet: { path: /health, port: 8000 }
