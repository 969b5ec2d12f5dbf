apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}, annotations: {kuberace/template: "1"}}
    spec: {containers: [{name: c, image: "web:1"}]}
