apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      tolerations:
        - { key: maintenance, operator: Exists, effect: NoExecute, tolerationSeconds: 10 }
      containers:
        - name: web
          image: example.com/web:1.0
