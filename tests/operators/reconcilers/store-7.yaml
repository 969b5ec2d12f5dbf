apiVersion: example.com/v1
kind: Store
metadata: { name: db, namespace: shop }
spec: { size: 7, unmodelled: anything }
