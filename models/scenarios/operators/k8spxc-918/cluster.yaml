apiVersion: pxc.percona.com/v1
kind: PerconaXtraDBCluster
metadata: { name: db }
spec: { size: 1 }
