apiVersion: v1
kind: Namespace
metadata:
  name: 5-bind-noexecute
---
apiVersion: v1
kind: Node
metadata:
  name: 5-bind-noexecute
  labels:
    kubernetes.io/hostname: 5-bind-noexecute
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
apiVersion: v1
kind: Pod
metadata:
  name: solo
  namespace: 5-bind-noexecute
spec:
  restartPolicy: Never
  schedulerName: manual
  containers:
  - name: main
    image: example.invalid/app:v1
