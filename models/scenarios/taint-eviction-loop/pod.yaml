apiVersion: v1
kind: Pod
metadata:
  name: checkpoint
spec:
  nodeName: node-a
  restartPolicy: Never
  containers:
    - name: worker
      image: example.com/checkpoint:1.0
