# A rollout on one node, with a ReadWriteOncePod volume.
apiVersion: v1
kind: Namespace
metadata: { name: 10-one-pod }
---
apiVersion: v1
kind: Node
metadata:
  name: 10-one-pod
  labels: { case: 10-one-pod, kubernetes.io/hostname: 10-one-pod, topology.kubernetes.io/zone: a }
  annotations: { volumes.kubernetes.io/controller-managed-attach-detach: "true" }
status: { allocatable: { cpu: "4", memory: 8Gi, pods: "110" }, conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: 10-one-pod }
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data, namespace: 10-one-pod }
spec: { storageClassName: 10-one-pod, accessModes: [ReadWriteOncePod], resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: 10-one-pod }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      nodeSelector: { case: 10-one-pod }
      volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }]
      containers: [{ name: main, image: "example.invalid/app:v1", volumeMounts: [{ name: data, mountPath: /data }] }]
