# It needs a node to itself.
apiVersion: v1
kind: Pod
metadata:
  name: report
  labels: { app: report }
spec:
  containers:
    - name: report
      image: example.com/report:1.0
      resources:
        requests: { cpu: 1800m }
