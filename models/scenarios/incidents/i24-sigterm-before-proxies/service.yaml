apiVersion: v1
kind: Service
metadata: { name: inference }
spec:
  selector: { app: inference }
  ports: [{ port: 80, targetPort: 8080 }]
