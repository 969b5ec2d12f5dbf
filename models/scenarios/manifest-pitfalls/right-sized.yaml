apiVersion: apps/v1
kind: Deployment
metadata: { name: search }
spec:
  replicas: 2
  selector: { matchLabels: { app: search } }
  template:
    metadata: { labels: { app: search } }
    spec:
      containers:
        - name: search
          image: search:1.0
          resources: { requests: { memory: 4Gi }, limits: { memory: 8Gi } }
