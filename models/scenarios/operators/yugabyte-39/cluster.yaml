apiVersion: yugabyte.com/v1alpha1
kind: YBCluster
metadata: { name: yb }
spec: { replicationFactor: 1, tservers: 1 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: yb-tserver
  ownerReferences: [{ apiVersion: yugabyte.com/v1alpha1, kind: YBCluster, name: yb, controller: true }]
spec:
  replicas: 1
  selector: { matchLabels: { app: yb-tserver } }
  template:
    metadata: { labels: { app: yb-tserver } }
    spec: { containers: [{ name: tserver, image: yugabytedb/yugabyte }] }
