apiVersion: apps/v1
kind: Deployment
metadata: { name: manager, namespace: policy }
spec:
  replicas: 1
  selector: { matchLabels: { app: manager } }
  template:
    metadata: { labels: { app: manager } }
    spec:
      containers:
        - name: manager
          image: example.com/manager:1.0
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
