apiVersion: psmdb.percona.com/v1
kind: PerconaServerMongoDB
metadata: { name: mongo }
spec: { sharding: true }
