apiVersion: v1
kind: Namespace
metadata:
  name: 4-replace
---
apiVersion: v1
kind: Node
metadata:
  name: 4-replace
  labels:
    kubernetes.io/hostname: 4-replace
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
kind: CronJob
metadata:
  name: tick
  namespace: 4-replace
spec:
  schedule: '* * * * *'
  concurrencyPolicy: Replace
  jobTemplate:
    spec:
      template:
        spec:
          nodeSelector:
            kubernetes.io/hostname: 4-replace
          restartPolicy: Never
          containers:
          - name: main
            image: example.invalid/app:v1
