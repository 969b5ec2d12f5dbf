apiVersion: apps/v1
kind: Deployment
metadata:
  name: server
  annotations:
    kuberace/needs: job/init-schema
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
            tcpSocket: { port: 12800 }
