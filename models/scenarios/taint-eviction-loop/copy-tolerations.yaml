apiVersion: batch/v1
kind: Job
metadata:
  name: checkpoint
spec:
  template:
    spec:
      nodeName: node-a
      tolerations:
        - { key: dedicated, value: testing, effect: NoExecute }
        - { key: dedicated, value: testing, effect: NoSchedule }
      restartPolicy: Never
      containers:
        - name: worker
          image: example.com/checkpoint:1.0
