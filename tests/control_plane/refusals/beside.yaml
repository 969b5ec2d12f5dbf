# What the changed manifests refer to, and a workload, so that there is always something to check.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: { name: patient, labels: { on-server: "" } }
value: 100
preemptionPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: target }
spec:
  selector: { matchLabels: { app: target } }
  template:
    metadata: { labels: { app: target } }
    spec:
      containers: [{ name: main, image: "app:1", resources: { requests: { cpu: 100m } } }]
