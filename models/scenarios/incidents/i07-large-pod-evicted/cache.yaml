apiVersion: apps/v1
kind: Deployment
metadata: { name: cache }
spec:
  replicas: 1
  selector: { matchLabels: { app: cache } }
  template:
    metadata:
      labels: { app: cache }
    spec:
      containers:
        - name: cache
          image: cache:1
          resources: { requests: { memory: 12Gi } }
