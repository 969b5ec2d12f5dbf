# Source: https://github.com/confidential-containers/cloud-api-adaptor/issues/305
# The report gives no fix, so the second variant has the usual one.
# Unlike the source: the node is drained, not restarted, and the webhook is a validating one.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i28-webhook-refuses-itself }
spec:
  description: A webhook's only pod leaves its node, and the webhook, now unanswered, refuses the replacement.
  events: ["drain:node-a"]
  properties: [replicas_converge]
  variants:
    - name: reported
      description: The webhook covers its own pods.
      manifests: [nodes.yaml, checker.yaml, pod.yaml, webhook.yaml]
      expect: { replicas_converge: violated }
    - name: own-namespace-spared
      description: A namespaceSelector leaves them out.
      manifests: [nodes.yaml, checker.yaml, pod.yaml, selective-webhook.yaml]
      expect: { replicas_converge: holds }
