# What `kubectl apply` on Kubernetes 1.34 makes of a change to an object that exists. Each change is some text of the
# original, and what takes its place. scripts/compare-refusals.py holds both the server and kuberace to these.

- original: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: { name: front }
    spec:
      replicas: 1
      selector: { matchLabels: { app: front } }
      template:
        metadata: { labels: { app: front, tier: a } }
        spec: { containers: [{ name: main, image: "app:1" }] }
  refused:
    - ["app: front } }", "app: front, tier: a } }"]
    - ["matchLabels: { app: front }", "matchExpressions: [{ key: app, operator: In, values: [front] }]"]
  accepted:
    - ["tier: a", "tier: b"]
    - ["app: front } }", "app: front }, matchExpressions: [] }"]
    - ["replicas: 1", "replicas: 2"]

- original: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: { name: logs }
    spec:
      selector: { matchLabels: { app: logs } }
      template:
        metadata: { labels: { app: logs, tier: a } }
        spec: { containers: [{ name: main, image: "app:1" }] }
  refused:
    - ["app: logs } }", "tier: a } }"]
  accepted:
    - ["app:1", "app:2"]

- original: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: store }
    spec:
      serviceName: store
      replicas: 1
      selector: { matchLabels: { app: store } }
      template:
        metadata: { labels: { app: store, tier: a } }
        spec: { containers: [{ name: main, image: "app:1" }] }
      volumeClaimTemplates:
        - metadata: { name: data, labels: { chart: one } }
          spec: { storageClassName: fast, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
  refused:
    - ["app: store } }", "tier: a } }"]
    - ["serviceName: store", "serviceName: other"]
    - ["serviceName: store", ""]
    - ["replicas: 1", "podManagementPolicy: Parallel"]
    - ["1Gi", "2Gi"]
    - ["name: data", "name: other"]
    - ["chart: one", "chart: two"]
    - ["chart: one }", "chart: one }, annotations: { backup: daily }"]
    - ["fast", "slow"]
    - ["storageClassName: fast,", ""]
    - ["storageClassName: fast,", "storageClassName: fast, volumeMode: Block,"]
    - ["ReadWriteOnce", "ReadWriteOncePod"]
  accepted:
    - ["app:1", "app:2"]
    - ["1Gi", "1024Mi"]
    - ["storageClassName: fast,", "storageClassName: fast, volumeMode: Filesystem,"]
    - ["replicas: 1", "podManagementPolicy: OrderedReady"]
    - ["replicas: 1", "revisionHistoryLimit: 3"]

- original: |
    apiVersion: batch/v1
    kind: Job
    metadata: { name: migrate }
    spec:
      completions: 1
      template:
        spec: { restartPolicy: Never, containers: [{ name: main, image: "app:1" }] }
  refused:
    - ["app:1", "app:2"]
    - ["completions: 1", "completions: 2"]

- original: |
    apiVersion: v1
    kind: Service
    metadata: { name: headless }
    spec: { clusterIP: None, selector: { app: target }, ports: [{ port: 80 }] }
  refused:
    - ["None", "10.96.0.9"]
  accepted:
    - ["80", "81"]
    - ["app: target", "app: other"]

- original: |
    apiVersion: v1
    kind: Service
    metadata: { name: plain }
    spec: { type: ClusterIP, selector: { app: target }, ports: [{ port: 80 }] }
  refused:
    - ["type: ClusterIP", "clusterIP: None"]
  accepted:
    - ["ClusterIP", "NodePort"]

- original: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: { name: data, labels: { chart: one } }
    spec: { storageClassName: fast, accessModes: [ReadWriteOnce], resources: { requests: { storage: 2Gi } } }
  refused:
    - ["fast", "slow"]
    - ["storageClassName: fast,", ""]
    - ["ReadWriteOnce", "ReadWriteMany"]
    - ["2Gi", "1Gi"]
    - ["fast,", "fast, volumeMode: Block,"]
    - ["fast,", "fast, selector: { matchLabels: { tier: a } },"]
  accepted:
    - ["chart: one", "chart: two"]
    - ["fast,", "fast, volumeMode: Filesystem,"]
    - ["fast,", "fast, volumeName: disk,"]

- original: |
    apiVersion: v1
    kind: PersistentVolume
    metadata: { name: disk }
    spec:
      capacity: { storage: 1Gi }
      accessModes: [ReadWriteOnce]
      local: { path: /mnt/one }
      nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [{ key: disk, operator: Exists }] }] } }
  refused:
    - ["key: disk", "key: ssd"]
    - ["/mnt/one", "/mnt/two"]
    - ["[ReadWriteOnce]", "[ReadWriteOnce]\n  volumeMode: Block"]
  accepted:
    - ["1Gi", "2Gi"]
    - ["ReadWriteOnce", "ReadWriteMany"]

- original: |
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: { name: quick }
    provisioner: ebs.csi.aws.com
    parameters: { type: gp2 }
    allowVolumeExpansion: false
  refused:
    - ["ebs.csi.aws.com", "efs.csi.aws.com"]
    - ["gp2", "gp3"]
    - ["parameters: { type: gp2 }", ""]
    - ["allowVolumeExpansion: false", "volumeBindingMode: WaitForFirstConsumer"]
    - ["allowVolumeExpansion: false", "reclaimPolicy: Retain"]
  accepted:
    - ["false", "true"]
    - ["allowVolumeExpansion: false", "volumeBindingMode: Immediate"]

- original: |
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: { name: modest }
    value: 10
    description: one
  refused:
    - ["10", "20"]
    - ["description: one", "preemptionPolicy: Never"]
  accepted:
    - ["one", "two"]

- original: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: { name: room }
    spec: { hard: { pods: "50" }, scopes: [Terminating] }
  refused:
    - ["Terminating", "NotTerminating"]
  accepted:
    - ["50", "60"]

- original: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: { name: reader }
    roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view }
    subjects: [{ kind: ServiceAccount, name: one }]
  refused:
    - ["view", "edit"]
    - ["ClusterRole", "Role"]
  accepted:
    - ["name: one", "name: two"]

- original: |
    apiVersion: v1
    kind: Secret
    metadata: { name: open }
    stringData: { username: one }
  refused:
    - ["stringData", "type: kubernetes.io/basic-auth\nstringData"]
  accepted:
    - ["one", "two"]
    - ["stringData", "type: Opaque\nstringData"]
    - ["stringData", "immutable: true\nstringData"]

- original: |
    apiVersion: v1
    kind: ConfigMap
    metadata: { name: fixed, labels: { chart: one } }
    immutable: true
    data: { size: small }
  refused:
    - ["small", "large"]
    - ["true", "false"]
    - ["immutable: true", ""]
    - ["data: { size: small }", ""]
  accepted:
    - ["chart: one", "chart: two"]
