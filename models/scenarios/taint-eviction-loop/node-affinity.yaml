apiVersion: batch/v1
kind: Job
metadata:
  name: checkpoint
spec:
  template:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{ key: kubernetes.io/hostname, operator: In, values: [node-a] }]
      restartPolicy: Never
      containers:
        - name: worker
          image: example.com/checkpoint:1.0
