# A rollout to another node. The claim is ReadWriteOnce, and its volume is ReadWriteMany too.
apiVersion: v1
kind: Namespace
metadata: { name: 10-attach-wider }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-attach-wider
  labels: { case: 10-attach-wider, kubernetes.io/hostname: 10-attach-wider, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-attach-wider-2
  labels: { case: 10-attach-wider, kubernetes.io/hostname: 10-attach-wider-2, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: 10-attach-wider }
provisioner: kubernetes.io/no-provisioner
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: 10-attach-wider-1 }
spec:
  storageClassName: 10-attach-wider
  accessModes: [ReadWriteOnce, ReadWriteMany]
  capacity: { storage: 1Gi }
  csi: { driver: ebs.csi.aws.com, volumeHandle: 10-attach-wider-1 }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data, namespace: 10-attach-wider }
spec: { storageClassName: 10-attach-wider, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 10-attach-wider }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 10-attach-wider }
      volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - { topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: web } } }
      containers: [{ name: main, image: "example.invalid/app:v1", volumeMounts: [{ name: data, mountPath: /data }] }]
