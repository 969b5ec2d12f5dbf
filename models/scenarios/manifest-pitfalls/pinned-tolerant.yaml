apiVersion: apps/v1
kind: Deployment
metadata: { name: agent }
spec:
  replicas: 1
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      nodeName: infra-1
      tolerations: [{ key: dedicated, value: infra, effect: NoExecute }]
      containers:
        - name: agent
          image: agent:1.0
