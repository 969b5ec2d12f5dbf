apiVersion: v1
kind: Pod
metadata:
  name: web-x2k8p
  labels: { app: web, pod-template-hash: 7d4b9 }
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9, controller: true }]
spec:
  nodeName: node-a
  containers: [{ name: web, image: "example.com/web:1.0" }]
status:
  phase: Running
  conditions: [{ type: Ready, status: "True" }]
---
apiVersion: v1
kind: Pod
metadata:
  name: web-q7m4z
  labels: { app: web, pod-template-hash: 7d4b9 }
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9, controller: true }]
spec:
  nodeName: node-b
  containers: [{ name: web, image: "example.com/web:1.0" }]
status:
  phase: Running
  conditions: [{ type: Ready, status: "True" }]
