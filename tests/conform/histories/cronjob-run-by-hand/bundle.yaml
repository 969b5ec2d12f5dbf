apiVersion: v1
kind: Node
metadata:
  labels:
    kubernetes.io/hostname: fromcronsusp-1
    s: fromcronsusp
  name: fromcronsusp-1
status:
  allocatable:
    cpu: '4'
    memory: 8Gi
    pods: '110'
  capacity:
    cpu: '4'
    memory: 8Gi
    pods: '110'
  conditions:
  - status: 'True'
    type: Ready
---
apiVersion: v1
kind: Node
metadata:
  labels:
    kubernetes.io/hostname: fromcronsusp-2
    s: fromcronsusp
  name: fromcronsusp-2
status:
  allocatable:
    cpu: '4'
    memory: 8Gi
    pods: '110'
  capacity:
    cpu: '4'
    memory: 8Gi
    pods: '110'
  conditions:
  - status: 'True'
    type: Ready
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: c
  namespace: fromcronsusp
spec:
  jobTemplate:
    spec:
      template:
        metadata:
          labels:
            app: c
        spec:
          containers:
          - image: app:v1
            name: main
          nodeSelector:
            s: fromcronsusp
          restartPolicy: Never
  schedule: 0 3 1 1 *
  suspend: true
