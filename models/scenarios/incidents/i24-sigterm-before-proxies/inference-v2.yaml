apiVersion: apps/v1
kind: Deployment
metadata: { name: inference }
spec:
  replicas: 1
  selector: { matchLabels: { app: inference } }
  template:
    metadata: { labels: { app: inference } }
    spec:
      containers:
        - name: inference
          image: example.com/inference:2.0
          ports: [{ containerPort: 8080 }]
