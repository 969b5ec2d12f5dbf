apiVersion: batch/v1
kind: Job
metadata: { name: nobodys, namespace: shop, annotations: { kuberace/template: "1" } }
spec:
  template:
    spec: { restartPolicy: Never, containers: [{ name: main, image: "example.com/main:1" }] }
