# Source: https://github.com/kubernetes/kubernetes/issues/112835
# Unlike the source: the pod is a Deployment's, and only its CPU is limited.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i26-default-limit-too-low }
spec:
  description: A LimitRange gives a container a default limit below its own request, which makes the pod invalid.
  properties: [replicas_converge]
  variants:
    - name: reported
      description: The request of 700m is within the range's min and max, but above its default limit.
      manifests: [limit-range.yaml, web.yaml]
      expect: { replicas_converge: violated }
    - name: own-limit
      description: The container states its limit.
      manifests: [limit-range.yaml, web-with-limit.yaml]
      expect: { replicas_converge: holds }
