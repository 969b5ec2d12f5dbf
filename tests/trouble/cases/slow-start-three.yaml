apiVersion: apps/v1
kind: Deployment
metadata:
  name: catalog
  annotations:
    kuberace/ready-after: 60s
spec:
  replicas: 3
  selector:
    matchLabels:
      app: catalog
  template:
    metadata:
      labels:
        app: catalog
    spec:
      containers:
      - name: catalog
        image: registry.example.com/catalog:1.0
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        command:
        - sh
        - -c
        - sleep 60 && exec /bin/catalog
        readinessProbe:
          httpGet:
            path: /health
            port: 8080
        livenessProbe:
          httpGet:
            path: /health
            port: 8080
          periodSeconds: 10
          failureThreshold: 3
