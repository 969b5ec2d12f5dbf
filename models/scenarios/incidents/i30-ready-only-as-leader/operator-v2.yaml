apiVersion: apps/v1
kind: Deployment
metadata:
  name: operator
  annotations:
    kuberace/ready-when: leader
spec:
  replicas: 1
  selector: { matchLabels: { app: operator } }
  template:
    metadata: { labels: { app: operator } }
    spec:
      containers:
        - name: operator
          image: example.com/operator:2.0
          readinessProbe:
            exec: { command: [stat, /tmp/ready] }
