apiVersion: batch/v1
kind: Job
metadata:
  name: init-schema
  annotations:
    helm.sh/hook: post-install,post-upgrade,post-rollback
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: init-schema
          image: example.com/init-schema:1.0
