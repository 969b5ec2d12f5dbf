apiVersion: v1
kind: Namespace
metadata:
  name: 1-job-default
---
apiVersion: v1
kind: Node
metadata:
  name: 1-job-default
  labels:
    kubernetes.io/hostname: 1-job-default
spec:
  taints:
  - key: dedicated
    value: infra
    effect: NoExecute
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
  namespace: 1-job-default
spec:
  template:
    spec:
      nodeName: 1-job-default
      restartPolicy: Never
      containers:
      - name: main
        image: example.invalid/app:v1
