apiVersion: v1
kind: Pod
metadata:
  name: checker-x2k8p
  namespace: checker
  labels: { app: checker, pod-template-hash: 7d4b9 }
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: checker-7d4b9, controller: true }]
spec:
  nodeName: node-a
  containers: [{ name: checker, image: "example.com/checker:1.0" }]
status:
  phase: Running
  conditions: [{ type: Ready, status: "True" }]
