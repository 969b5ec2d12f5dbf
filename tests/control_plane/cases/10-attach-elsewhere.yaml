# A rollout whose new pod must go to another node than the old one, which has their ReadWriteOnce volume.
apiVersion: v1
kind: Namespace
metadata: { name: 10-attach-elsewhere }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-attach-elsewhere
  labels: { case: 10-attach-elsewhere, kubernetes.io/hostname: 10-attach-elsewhere, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-attach-elsewhere-2
  labels: { case: 10-attach-elsewhere, kubernetes.io/hostname: 10-attach-elsewhere-2, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: 10-attach-elsewhere }
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data, namespace: 10-attach-elsewhere }
spec: { storageClassName: 10-attach-elsewhere, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 10-attach-elsewhere }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 10-attach-elsewhere }
      volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - { topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: web } } }
      containers: [{ name: main, image: "example.invalid/app:v1", volumeMounts: [{ name: data, mountPath: /data }] }]
