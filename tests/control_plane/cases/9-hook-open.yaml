# A webhook that fails open covers its only pod, which is drained.
apiVersion: v1
kind: Namespace
metadata: { name: 9-hook-open }
---
apiVersion: v1
kind: Node
metadata:
  name: 9-hook-open
  labels: { case: 9-hook-open, kubernetes.io/hostname: 9-hook-open }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Node
metadata:
  name: 9-hook-open-2
  labels: { case: 9-hook-open, kubernetes.io/hostname: 9-hook-open-2 }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Service
metadata: { name: hook, namespace: 9-hook-open }
spec: { selector: { app: hook }, ports: [{ port: 443 }] }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: 9-hook-open }
webhooks:
  - name: pods.example.invalid
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    clientConfig: { service: { namespace: 9-hook-open, name: hook } }
    namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: 9-hook-open } }
    rules: [{ operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods] }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: hook, namespace: 9-hook-open }
spec:
  replicas: 1
  selector: { matchLabels: { app: hook } }
  template:
    metadata: { labels: { app: hook } }
    spec:
      nodeSelector: { case: 9-hook-open }
      containers: [{ name: main, image: "example.invalid/app:v1" }]
