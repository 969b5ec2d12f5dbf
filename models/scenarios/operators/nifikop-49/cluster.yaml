apiVersion: nifi.orange.com/v1alpha1
kind: NifiCluster
metadata: { name: nifi }
spec: { config: 1 }
