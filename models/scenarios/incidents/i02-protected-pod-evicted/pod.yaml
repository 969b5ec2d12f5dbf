apiVersion: v1
kind: Pod
metadata:
  name: build
  annotations: { karpenter.sh/do-not-disrupt: "true" }
spec:
  restartPolicy: Never
  containers:
    - name: build
      image: build:1
      resources: { requests: { cpu: "1" } }
