apiVersion: v1
kind: Pod
metadata: {name: probe, annotations: {kuberace/template: "1"}, deletionTimestamp: "2024-01-01T00:00:00Z"}
spec: {containers: [{name: c, image: "probe:1"}]}
