apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web, annotations: {kuberace/template: "1"}}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: c, image: "web:1"}]}
