apiVersion: v1
kind: Pod
metadata:
  name: api-x2k8p
  labels: { app: api, pod-template-hash: 7d4b9 }
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: api-7d4b9, controller: true }]
spec:
  nodeName: node-a
  containers: [{ name: api, image: "example.com/api:1.0" }]
status:
  phase: Running
  conditions: [{ type: Ready, status: "False" }]
  containerStatuses: [{ name: api, state: { waiting: { reason: CrashLoopBackOff } } }]
---
apiVersion: v1
kind: Pod
metadata:
  name: api-q7m4z
  labels: { app: api, pod-template-hash: 7d4b9 }
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: api-7d4b9, controller: true }]
spec:
  nodeName: node-b
  containers: [{ name: api, image: "example.com/api:1.0" }]
status:
  phase: Running
  conditions: [{ type: Ready, status: "False" }]
  containerStatuses: [{ name: api, state: { waiting: { reason: CrashLoopBackOff } } }]
