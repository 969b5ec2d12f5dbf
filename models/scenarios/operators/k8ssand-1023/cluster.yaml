apiVersion: cassandra.datastax.com/v1beta1
kind: CassandraDatacenter
metadata: { name: dc }
