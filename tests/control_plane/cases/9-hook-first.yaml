# A webhook that fails closed covers its own pod, and is in force before that is made.
apiVersion: v1
kind: Namespace
metadata: { name: 9-hook-first }
---
apiVersion: v1
kind: Node
metadata:
  name: 9-hook-first
  labels: { case: 9-hook-first, kubernetes.io/hostname: 9-hook-first }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Service
metadata: { name: hook, namespace: 9-hook-first }
spec: { selector: { app: hook }, ports: [{ port: 443 }] }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: 9-hook-first }
webhooks:
  - name: pods.example.invalid
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig: { service: { namespace: 9-hook-first, name: hook } }
    namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: 9-hook-first } }
    rules: [{ operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods] }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: hook, namespace: 9-hook-first }
spec:
  replicas: 1
  selector: { matchLabels: { app: hook } }
  template:
    metadata: { labels: { app: hook } }
    spec:
      nodeSelector: { case: 9-hook-first }
      containers: [{ name: main, image: "example.invalid/app:v1" }]
