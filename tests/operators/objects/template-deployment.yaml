apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {kuberace/template: "2"}}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: c, image: "web:1"}]}
