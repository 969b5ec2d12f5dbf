apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  nodeName: node-a
  containers:
    - name: web
      image: example.com/web:1.0
status:
  phase: Running
