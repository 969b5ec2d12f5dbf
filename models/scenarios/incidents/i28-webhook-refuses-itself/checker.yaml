apiVersion: apps/v1
kind: Deployment
metadata: { name: checker, namespace: checker }
spec:
  replicas: 1
  selector: { matchLabels: { app: checker } }
  template:
    metadata: { labels: { app: checker } }
    spec:
      containers:
        - name: checker
          image: example.com/checker:1.0
          ports: [{ containerPort: 9443 }]
---
apiVersion: v1
kind: Service
metadata: { name: checker, namespace: checker }
spec:
  selector: { app: checker }
  ports: [{ port: 443, targetPort: 9443 }]
