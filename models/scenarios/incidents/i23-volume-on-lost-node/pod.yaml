apiVersion: v1
kind: Pod
metadata:
  name: demo-2mpzs
  labels: { app: demo, pod-template-hash: 7d4b9 }
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: demo-7d4b9, controller: true }]
spec:
  nodeName: node-a
  volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }]
  containers: [{ name: demo, image: "example.com/demo:1.0" }]
status:
  phase: Running
  conditions: [{ type: Ready, status: "True" }]
