apiVersion: cassandraoperator.instaclustr.com/v1alpha1
kind: CassandraDataCenter
metadata: { name: dc }
spec: { nodes: 2 }
