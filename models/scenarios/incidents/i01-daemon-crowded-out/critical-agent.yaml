apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  selector: { matchLabels: { app: agent } }
  template:
    metadata:
      labels: { app: agent }
    spec:
      priorityClassName: system-node-critical
      containers:
        - name: agent
          image: agent:1
          resources: { requests: { cpu: 800m } }
