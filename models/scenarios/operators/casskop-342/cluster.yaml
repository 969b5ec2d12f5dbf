apiVersion: db.orange.com/v1alpha1
kind: CassandraCluster
metadata: { name: ring, labels: { applied: "2" } }
spec: { nodesPerRacks: 2 }
