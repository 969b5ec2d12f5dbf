apiVersion: v1
kind: ConfigMap
metadata: {name: settings, annotations: {kuberace/template: "1"}}
