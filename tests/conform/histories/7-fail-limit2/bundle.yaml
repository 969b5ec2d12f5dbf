apiVersion: v1
kind: Namespace
metadata:
  name: 7-fail-limit2
---
apiVersion: v1
kind: Node
metadata:
  name: 7-fail-limit2
  labels:
    kubernetes.io/hostname: 7-fail-limit2
status:
  capacity:
    cpu: '4'
    memory: 8Gi
    pods: '110'
  allocatable:
    cpu: '4'
    memory: 8Gi
    pods: '110'
  conditions:
  - type: Ready
    status: 'True'
---
apiVersion: batch/v1
kind: Job
metadata:
  name: work
  namespace: 7-fail-limit2
spec:
  backoffLimit: 2
  template:
    spec:
      nodeSelector:
        kubernetes.io/hostname: 7-fail-limit2
      restartPolicy: Never
      containers:
      - name: main
        image: example.invalid/app:v1
