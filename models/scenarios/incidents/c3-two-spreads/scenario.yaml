# Source: https://github.com/bingzheliu/Kivi/blob/81e6c253573b0cc41727885948c1240892d1a6e2/documents/failure_cases.md
# Unlike the source: the HPA's minimum is 5, not 1.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: c3-two-spreads }
spec:
  description: Hard spreads by node and by zone leave no place for the sixth pod that an HPA asks for.
  set: { max_replicas: 6 }
  properties: [pods_get_scheduled]
  variants:
    - name: reported
      description: Two nodes in one zone and one in the other, with 2, 1 and 2 pods.
      manifests: [nodes.yaml, web.yaml, pods.yaml, hpa.yaml]
      expect: { pods_get_scheduled: violated }
    - name: one-spread
      description: Only the spread by node is kept.
      manifests: [nodes.yaml, web-by-node.yaml, pods.yaml, hpa.yaml]
      expect: { pods_get_scheduled: holds }
