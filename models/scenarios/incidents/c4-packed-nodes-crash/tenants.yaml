apiVersion: apps/v1
kind: DaemonSet
metadata: { name: storage }
spec:
  selector: { matchLabels: { app: storage } }
  template:
    metadata:
      labels: { app: storage }
    spec:
      priorityClassName: system-node-critical
      containers:
        - name: storage
          image: storage:1
          resources: { requests: { cpu: "42" } }
