apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 6
  selector: { matchLabels: { app: web } }
  template:
    metadata:
      labels: { app: web }
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: { app: web } }
        - topologyKey: lifecycle
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: { app: web } }
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 5
              preference: { matchExpressions: [{ key: lifecycle, operator: In, values: [on-demand] }] }
            - weight: 4
              preference: { matchExpressions: [{ key: lifecycle, operator: In, values: [spot] }] }
      containers:
        - name: web
          image: web:1
          resources: { requests: { cpu: 500m } }
