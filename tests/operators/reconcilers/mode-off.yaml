apiVersion: v1
kind: ConfigMap
metadata: { name: settings, namespace: shop, labels: { mode: "off" } }
