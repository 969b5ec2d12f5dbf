apiVersion: batch/v1
kind: Job
metadata:
  name: label-namespace
  namespace: policy
  annotations:
    helm.sh/hook: post-install
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: label-namespace
          image: example.com/label-namespace:1.0
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
