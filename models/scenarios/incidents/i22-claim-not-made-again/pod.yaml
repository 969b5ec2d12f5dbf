apiVersion: v1
kind: Pod
metadata:
  name: db-0
  labels: { app: db }
  ownerReferences: [{ apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true }]
spec:
  nodeName: node-a
  volumes: [{ name: data, persistentVolumeClaim: { claimName: data-db-0 } }]
  containers: [{ name: db, image: "example.com/db:1.0" }]
status:
  phase: Running
  conditions: [{ type: Ready, status: "True" }]
