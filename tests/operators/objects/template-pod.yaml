apiVersion: v1
kind: Pod
metadata: {name: probe, annotations: {kuberace/template: "2"}}
spec: {containers: [{name: c, image: "probe:1"}]}
