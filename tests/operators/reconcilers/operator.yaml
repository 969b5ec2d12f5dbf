apiVersion: apps/v1
kind: Deployment
metadata: { name: operator, namespace: shop }
spec:
  selector: { matchLabels: { app: operator } }
  template:
    metadata: { labels: { app: operator } }
    spec:
      containers: [{ name: operator, image: "example.com/operator:1" }]
