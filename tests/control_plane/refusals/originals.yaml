# Valid on Kubernetes 1.34. scripts/compare-refusals.py changes them, one place at a time.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: default
  labels: { app.kubernetes.io/name: web }
  annotations: { example.com/owner: shop }
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 300
  revisionHistoryLimit: 3
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 1, maxUnavailable: 25% } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web, version: v1 }, annotations: { example.com/scrape: "true" } }
    spec:
      terminationGracePeriodSeconds: 20
      containers:
        - name: main
          image: example.com/web:1
          imagePullPolicy: IfNotPresent
          args: [--port, "8080"]
          resources: { requests: { cpu: 100m, memory: 64Mi }, limits: { cpu: 1, memory: 1Gi } }
          ports: [{ name: http, containerPort: 8080, protocol: TCP }]
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: placed }
spec:
  paused: false
  strategy: { type: Recreate }
  selector: { matchExpressions: [{ key: app, operator: In, values: [placed] }] }
  template:
    metadata: { labels: { app: placed, track: stable } }
    spec:
      containers: [{ name: main, image: "app:1" }]
      nodeSelector: { kubernetes.io/os: linux }
      tolerations:
        - { key: dedicated, operator: Equal, value: web, effect: NoExecute, tolerationSeconds: 60 }
        - { operator: Exists }
      topologySpreadConstraints:
        - maxSkew: 1
          minDomains: 2
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector: { matchLabels: { app: placed } }
          matchLabelKeys: [track]
        - { maxSkew: 2, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway }
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: { name: drawn }
spec:
  replicas: 1
  selector: { matchLabels: { app: drawn } }
  template:
    metadata: { labels: { app: drawn } }
    spec:
      containers: [{ name: main, image: "app:1" }]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{ key: cores, operator: Gt, values: ["4"] }, { key: disk, operator: Exists }]
              - matchFields: [{ key: metadata.name, operator: NotIn, values: [old] }]
          preferredDuringSchedulingIgnoredDuringExecution:
            - { weight: 10, preference: { matchExpressions: [{ key: disk, operator: In, values: [ssd] }] } }
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - { topologyKey: kubernetes.io/hostname, namespaces: [default], labelSelector: { matchLabels: { app: drawn } } }
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 50
              podAffinityTerm:
                topologyKey: topology.kubernetes.io/zone
                namespaceSelector: {}
                labelSelector: { matchExpressions: [{ key: app, operator: NotIn, values: [web] }] }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db }
spec:
  replicas: 2
  serviceName: db
  podManagementPolicy: Parallel
  updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 1 } }
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Retain }
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec:
      priorityClassName: patient
      preemptionPolicy: Never
      priority: 100
      containers:
        - name: main
          image: "db:1"
          volumeMounts: [{ name: data, mountPath: /data }, { name: settings, mountPath: /etc/db, subPath: db, readOnly: true }]
      volumes: [{ name: settings, configMap: { name: db, defaultMode: 420, items: [{ key: db, path: db }] } }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  updateStrategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } }
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      priorityClassName: system-node-critical
      restartPolicy: Always
      securityContext: { runAsUser: 1000, fsGroup: 1000, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: main
          image: "agent:1"
          ports: [{ containerPort: 9100, hostPort: 9100 }]
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
      volumes:
        - { name: logs, hostPath: { path: /var/log, type: Directory } }
        - { name: scratch, emptyDir: { medium: Memory, sizeLimit: 1Gi } }
---
apiVersion: v1
kind: Pod
metadata: { name: probed }
spec:
  restartPolicy: OnFailure
  activeDeadlineSeconds: 600
  serviceAccountName: probed
  initContainers:
    - { name: proxy, image: "proxy:1", restartPolicy: Always, startupProbe: { tcpSocket: { port: 15000 } } }
  containers:
    - name: main
      image: "app:1"
      env:
        - { name: MODE, value: "1" }
        - { name: NODE, valueFrom: { fieldRef: { fieldPath: spec.nodeName } } }
        - { name: TOKEN, valueFrom: { secretKeyRef: { name: tokens, key: token, optional: true } } }
      envFrom: [{ configMapRef: { name: settings } }]
      readinessProbe: { httpGet: { path: /ready, port: http, scheme: HTTP }, periodSeconds: 5, successThreshold: 2 }
      livenessProbe: { exec: { command: [check] }, failureThreshold: 3 }
---
apiVersion: v1
kind: ReplicationController
metadata: { name: sized }
spec:
  replicas: 1
  selector: { app: sized }
  template:
    metadata: { labels: { app: sized } }
    spec:
      resources: { requests: { cpu: 2 }, limits: { memory: 2Gi } }
      containers:
        - name: main
          image: "app:1"
          resources: { requests: { cpu: 0.5, example.com/gpu: 1 }, limits: { example.com/gpu: 1, ephemeral-storage: 1G } }
---
apiVersion: batch/v1
kind: Job
metadata: { name: shards }
spec:
  completionMode: Indexed
  completions: 2
  parallelism: 2
  backoffLimit: 1
  activeDeadlineSeconds: 60
  ttlSecondsAfterFinished: 0
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      - { action: FailJob, onExitCodes: { containerName: main, operator: In, values: [3, 42] } }
      - { action: Ignore, onPodConditions: [{ type: DisruptionTarget, status: "True" }] }
  template:
    spec: { restartPolicy: Never, containers: [{ name: main, image: "work:1" }] }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: report }
spec:
  schedule: 0 3 * * mon-fri
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  suspend: false
  startingDeadlineSeconds: 100
  successfulJobsHistoryLimit: 1
  jobTemplate:
    metadata: { labels: { app: report } }
    spec:
      template:
        spec: { restartPolicy: OnFailure, containers: [{ name: main, image: "work:1" }] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: target }
spec:
  minAvailable: 50%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app: target } }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: target }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: target }
  minReplicas: 1
  maxReplicas: 2
  metrics:
    - { type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } } }
    - { type: Pods, pods: { metric: { name: requests }, target: { type: AverageValue, averageValue: 10 } } }
  behavior:
    scaleDown: { stabilizationWindowSeconds: 60, selectPolicy: Min, policies: [{ type: Pods, value: 1, periodSeconds: 60 }] }
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: { name: urgent }
value: 1000
globalDefault: false
preemptionPolicy: PreemptLowerPriority
---
apiVersion: v1
kind: Node
metadata: { name: worker-1, labels: { topology.kubernetes.io/zone: a } }
spec:
  unschedulable: false
  taints: [{ key: dedicated, value: web, effect: PreferNoSchedule }]
status: { allocatable: { cpu: 2, memory: 8Gi, pods: 110 } }
