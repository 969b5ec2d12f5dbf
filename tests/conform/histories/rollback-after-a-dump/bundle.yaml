apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Node","metadata":{"annotations":{},"labels":{"kubernetes.io/hostname":"dumpundo-1","s":"dumpundo"},"name":"dumpundo-1"},"status":{"allocatable":{"cpu":"4","memory":"8Gi","pods":"110"},"capacity":{"cpu":"4","memory":"8Gi","pods":"110"},"conditions":[{"status":"True","type":"Ready"}]}}
    creationTimestamp: "2026-12-29T10:55:18Z"
    labels:
      kubernetes.io/hostname: dumpundo-1
      s: dumpundo
    name: dumpundo-1
    resourceVersion: "1004"
    uid: ffde26b7-1197-4ba9-a699-eecbc86cde59
  spec: {}
  status:
    allocatable:
      cpu: "4"
      memory: 8Gi
      pods: "110"
    capacity:
      cpu: "4"
      memory: 8Gi
      pods: "110"
    conditions:
    - lastHeartbeatTime: null
      lastTransitionTime: null
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Node","metadata":{"annotations":{},"labels":{"kubernetes.io/hostname":"dumpundo-2","s":"dumpundo"},"name":"dumpundo-2"},"status":{"allocatable":{"cpu":"4","memory":"8Gi","pods":"110"},"capacity":{"cpu":"4","memory":"8Gi","pods":"110"},"conditions":[{"status":"True","type":"Ready"}]}}
    creationTimestamp: "2026-12-29T10:55:18Z"
    labels:
      kubernetes.io/hostname: dumpundo-2
      s: dumpundo
    name: dumpundo-2
    resourceVersion: "1006"
    uid: 158db89b-8db9-4b4c-a39c-821773779d63
  spec: {}
  status:
    allocatable:
      cpu: "4"
      memory: 8Gi
      pods: "110"
    capacity:
      cpu: "4"
      memory: 8Gi
      pods: "110"
    conditions:
    - lastHeartbeatTime: null
      lastTransitionTime: null
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
kind: List
metadata:
  resourceVersion: ""
---
apiVersion: v1
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "2"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"web","namespace":"dumpundo"},"spec":{"replicas":2,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"image":"app:v1","name":"main"}],"nodeSelector":{"s":"dumpundo"}}}}}
    creationTimestamp: "2026-12-29T10:55:22Z"
    generation: 2
    name: web
    namespace: dumpundo
    resourceVersion: "1256"
    uid: 53039096-d280-47f8-97f3-eb19f7222222
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: web
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - image: app:v2
          imagePullPolicy: IfNotPresent
          name: main
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector:
          s: dumpundo
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: "2026-12-29T10:55:25Z"
      lastUpdateTime: "2026-12-29T10:55:25Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-29T10:55:22Z"
      lastUpdateTime: "2026-12-29T10:55:29Z"
      message: ReplicaSet "web-6ddbc859f4" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 2
    readyReplicas: 2
    replicas: 2
    updatedReplicas: 2
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "2"
      deployment.kubernetes.io/max-replicas: "3"
      deployment.kubernetes.io/revision: "2"
    creationTimestamp: "2026-12-29T10:55:28Z"
    generation: 2
    labels:
      app: web
      pod-template-hash: 6ddbc859f4
    name: web-6ddbc859f4
    namespace: dumpundo
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: 53039096-d280-47f8-97f3-eb19f7222222
    resourceVersion: "1248"
    uid: b6c578bd-c0b1-49d1-8ed6-e9db0277dacd
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: web
        pod-template-hash: 6ddbc859f4
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 6ddbc859f4
      spec:
        containers:
        - image: app:v2
          imagePullPolicy: IfNotPresent
          name: main
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector:
          s: dumpundo
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 2
    fullyLabeledReplicas: 2
    observedGeneration: 2
    readyReplicas: 2
    replicas: 2
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "2"
      deployment.kubernetes.io/max-replicas: "3"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-29T10:55:22Z"
    generation: 3
    labels:
      app: web
      pod-template-hash: 95f74d6d9
    name: web-95f74d6d9
    namespace: dumpundo
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: 53039096-d280-47f8-97f3-eb19f7222222
    resourceVersion: "1255"
    uid: ef6caa81-cb80-4c42-829f-d5638a367648
  spec:
    replicas: 0
    selector:
      matchLabels:
        app: web
        pod-template-hash: 95f74d6d9
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 95f74d6d9
      spec:
        containers:
        - image: app:v1
          imagePullPolicy: IfNotPresent
          name: main
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector:
          s: dumpundo
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    observedGeneration: 3
    replicas: 0
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-29T10:55:28Z"
    generateName: web-6ddbc859f4-
    generation: 1
    labels:
      app: web
      pod-template-hash: 6ddbc859f4
    name: web-6ddbc859f4-dpdf4
    namespace: dumpundo
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-6ddbc859f4
      uid: b6c578bd-c0b1-49d1-8ed6-e9db0277dacd
    resourceVersion: "1247"
    uid: 1df20cfa-5b82-4d09-aa04-7926a17f7ba9
  spec:
    containers:
    - image: app:v2
      imagePullPolicy: IfNotPresent
      name: main
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: dumpundo-1
    nodeSelector:
      s: dumpundo
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-29T10:55:28Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-29T10:55:28Z"
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-29T10:55:28Z"
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-29T10:55:28Z"
      status: "True"
      type: ContainersReady
    containerStatuses:
    - image: app:v2
      imageID: ""
      lastState: {}
      name: main
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-29T10:55:28Z"
    phase: Running
    qosClass: BestEffort
    startTime: "2026-12-29T10:55:28Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-29T10:55:28Z"
    generateName: web-6ddbc859f4-
    generation: 1
    labels:
      app: web
      pod-template-hash: 6ddbc859f4
    name: web-6ddbc859f4-n7c94
    namespace: dumpundo
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-6ddbc859f4
      uid: b6c578bd-c0b1-49d1-8ed6-e9db0277dacd
    resourceVersion: "1225"
    uid: f313d63c-2d2a-44de-971b-1d02bd41aed6
  spec:
    containers:
    - image: app:v2
      imagePullPolicy: IfNotPresent
      name: main
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: dumpundo-2
    nodeSelector:
      s: dumpundo
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-29T10:55:28Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-29T10:55:28Z"
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-29T10:55:28Z"
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-29T10:55:28Z"
      status: "True"
      type: ContainersReady
    containerStatuses:
    - image: app:v2
      imageID: ""
      lastState: {}
      name: main
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-29T10:55:28Z"
    phase: Running
    qosClass: BestEffort
    startTime: "2026-12-29T10:55:28Z"
kind: List
metadata:
  resourceVersion: ""
