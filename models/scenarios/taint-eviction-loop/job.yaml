apiVersion: batch/v1
kind: Job
metadata:
  name: checkpoint
spec:
  template:
    spec:
      nodeName: node-a
      restartPolicy: Never
      containers:
        - name: worker
          image: example.com/checkpoint:1.0
