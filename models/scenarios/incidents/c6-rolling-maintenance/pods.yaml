apiVersion: v1
kind: Pod
metadata:
  name: web-a
  labels: { app: web, pod-template-hash: 5d8f }
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: web-5d8f, controller: true }]
spec:
  nodeName: node-1
  containers: [{ name: web, image: "web:1", resources: { requests: { cpu: 500m } } }]
status: { phase: Running }
---
apiVersion: v1
kind: Pod
metadata:
  name: web-b
  labels: { app: web, pod-template-hash: 5d8f }
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: web-5d8f, controller: true }]
spec:
  nodeName: node-2
  containers: [{ name: web, image: "web:1", resources: { requests: { cpu: 500m } } }]
status: { phase: Running }
---
apiVersion: v1
kind: Pod
metadata:
  name: web-c
  labels: { app: web, pod-template-hash: 5d8f }
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: web-5d8f, controller: true }]
spec:
  nodeName: node-3
  containers: [{ name: web, image: "web:1", resources: { requests: { cpu: 500m } } }]
status: { phase: Running }
