# A webhook that fails closed covers its two pods, which are drained under a budget.
apiVersion: v1
kind: Namespace
metadata: { name: 9-hook-budget }
---
apiVersion: v1
kind: Node
metadata:
  name: 9-hook-budget
  labels: { case: 9-hook-budget, kubernetes.io/hostname: 9-hook-budget }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Node
metadata:
  name: 9-hook-budget-2
  labels: { case: 9-hook-budget, kubernetes.io/hostname: 9-hook-budget-2 }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Service
metadata: { name: hook, namespace: 9-hook-budget }
spec: { selector: { app: hook }, ports: [{ port: 443 }] }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: 9-hook-budget }
webhooks:
  - name: pods.example.invalid
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig: { service: { namespace: 9-hook-budget, name: hook } }
    namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: 9-hook-budget } }
    rules: [{ operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods] }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: hook, namespace: 9-hook-budget }
spec:
  replicas: 2
  selector: { matchLabels: { app: hook } }
  template:
    metadata: { labels: { app: hook } }
    spec:
      nodeSelector: { case: 9-hook-budget }
      containers: [{ name: main, image: "example.invalid/app:v1" }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: budget, namespace: 9-hook-budget }
spec: { maxUnavailable: 1, selector: { matchLabels: { app: hook } } }
