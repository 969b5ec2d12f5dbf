# A webhook that fails closed spares its own pod, and covers another.
apiVersion: v1
kind: Namespace
metadata: { name: 9-hook-served }
---
apiVersion: v1
kind: Node
metadata:
  name: 9-hook-served
  labels: { case: 9-hook-served, kubernetes.io/hostname: 9-hook-served }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Service
metadata: { name: hook, namespace: 9-hook-served }
spec: { selector: { app: hook }, ports: [{ port: 443 }] }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: 9-hook-served }
webhooks:
  - name: pods.example.invalid
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig: { service: { namespace: 9-hook-served, name: hook } }
    namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: 9-hook-served } }
    objectSelector: { matchExpressions: [{ key: app, operator: NotIn, values: [hook] }] }
    rules: [{ operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods] }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: hook, namespace: 9-hook-served }
spec:
  replicas: 1
  selector: { matchLabels: { app: hook } }
  template:
    metadata: { labels: { app: hook } }
    spec:
      nodeSelector: { case: 9-hook-served }
      containers: [{ name: main, image: "example.invalid/app:v1" }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 9-hook-served }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 9-hook-served }
      containers: [{ name: main, image: "example.invalid/app:v1" }]
