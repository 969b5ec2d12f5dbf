# The tests expect this Job to start on line 2.
apiVersion: batch/v1
kind: Job
metadata:
  name: report
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: report
          image: example.com/report:1.0
          resources:
            requests: { cpu: 500m, memory: 1Gi }
