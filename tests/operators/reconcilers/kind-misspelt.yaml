apiVersion: example.com/v1
kind: Stor
metadata: { name: db, namespace: shop }
spec: { size: 1, unmodelled: anything }
