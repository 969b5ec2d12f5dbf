# A Job runs two pods in turn, under a quota of one pod object.
apiVersion: v1
kind: Namespace
metadata: { name: 9-finished-count }
---
apiVersion: v1
kind: Node
metadata:
  name: 9-finished-count
  labels: { case: 9-finished-count, kubernetes.io/hostname: 9-finished-count }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: quota, namespace: 9-finished-count }
spec: { hard: { count/pods: "1" } }
---
apiVersion: batch/v1
kind: Job
metadata: { name: work, namespace: 9-finished-count }
spec:
  completions: 2
  template:
    spec:
      nodeSelector: { case: 9-finished-count }
      restartPolicy: Never
      containers: [{ name: main, image: "example.invalid/app:v1" }]
