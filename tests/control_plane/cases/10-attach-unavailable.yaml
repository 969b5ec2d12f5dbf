# As the rollout to another node, but the old pod may go first.
apiVersion: v1
kind: Namespace
metadata: { name: 10-attach-unavailable }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-attach-unavailable
  labels: { case: 10-attach-unavailable, kubernetes.io/hostname: 10-attach-unavailable, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-attach-unavailable-2
  labels: { case: 10-attach-unavailable, kubernetes.io/hostname: 10-attach-unavailable-2, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: 10-attach-unavailable }
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data, namespace: 10-attach-unavailable }
spec: { storageClassName: 10-attach-unavailable, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 10-attach-unavailable }
spec:
  replicas: 1
  strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 1 } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 10-attach-unavailable }
      volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - { topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: web } } }
      containers: [{ name: main, image: "example.invalid/app:v1", volumeMounts: [{ name: data, mountPath: /data }] }]
