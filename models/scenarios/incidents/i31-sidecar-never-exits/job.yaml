apiVersion: batch/v1
kind: Job
metadata:
  name: report
  annotations:
    kuberace/never-exits: istio-proxy
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: report
          image: example.com/report:1.0
        - name: istio-proxy
          image: example.com/proxy:1.0
