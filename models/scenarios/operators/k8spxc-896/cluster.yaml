apiVersion: pxc.percona.com/v1
kind: PerconaXtraDBCluster
metadata: { name: db }
