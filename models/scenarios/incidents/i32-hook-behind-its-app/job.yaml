apiVersion: batch/v1
kind: Job
metadata: { name: init-schema }
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: init-schema
          image: example.com/init-schema:1.0
