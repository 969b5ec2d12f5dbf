apiVersion: v1
kind: Pod
metadata:
  name: inference-x2k8p
  labels: { app: inference, pod-template-hash: 7d4b9 }
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: inference-7d4b9, controller: true }]
spec:
  nodeName: node-a
  containers: [{ name: inference, image: "example.com/inference:1.0" }]
status:
  phase: Running
  conditions: [{ type: Ready, status: "True" }]
