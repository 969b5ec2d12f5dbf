apiVersion: v1
kind: Namespace
metadata:
  name: 1-job-limit2
---
apiVersion: v1
kind: Node
metadata:
  name: 1-job-limit2
  labels:
    kubernetes.io/hostname: 1-job-limit2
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
  namespace: 1-job-limit2
spec:
  backoffLimit: 2
  template:
    spec:
      nodeName: 1-job-limit2
      restartPolicy: Never
      containers:
      - name: main
        image: example.invalid/app:v1
