apiVersion: batch/v1
kind: Job
metadata:
  name: etl
spec:
  template:
    spec:
      restartPolicy: Never
      tolerations:
        - operator: Exists
      containers:
        - name: etl
          image: example.com/etl:1.0
          resources:
            requests: { cpu: "1", memory: 2Gi }
