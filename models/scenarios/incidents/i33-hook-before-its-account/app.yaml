apiVersion: apps/v1
kind: Deployment
metadata: { name: forge }
spec:
  replicas: 1
  selector: { matchLabels: { app: forge } }
  template:
    metadata: { labels: { app: forge } }
    spec:
      containers:
        - name: forge
          image: example.com/forge:1.0
---
apiVersion: batch/v1
kind: Job
metadata:
  name: register
  annotations:
    argocd.argoproj.io/hook: PreSync
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: register
      containers:
        - name: register
          image: example.com/register:1.0
