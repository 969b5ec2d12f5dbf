apiVersion: example.com/v1
kind: Store
metadata: { name: db, namespace: shop }
spec: { sise: 1, unmodelled: anything }
