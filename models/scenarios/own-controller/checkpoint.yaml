apiVersion: example.com/v1
kind: PodCheckpoint
metadata: { name: incident-42 }
spec: { pod: web-0 }
---
# The Job that the operator makes. The annotation keeps it out of the starting state, and allows for two of them.
apiVersion: batch/v1
kind: Job
metadata:
  name: worker
  annotations: { kuberace/template: "2" }
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{ name: checkpoint, image: checkpoint:1.0 }]
