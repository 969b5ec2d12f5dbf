# Source: https://github.com/kubernetes/kubernetes/issues/98215
# Unlike the source: two replicas on two nodes, not five on three.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i21-skew-after-rollout }
spec:
  description: The scheduler counts the old pods in a spread, so a rollout ends with the new ones beyond its maxSkew.
  manifests: [nodes.yaml, web.yaml, pods.yaml]
  properties: [spread_is_kept]
  variants:
    - name: reported
      description: The selector matches the pods of both templates.
      events: ["apply:web-v2.yaml"]
      expect: { spread_is_kept: violated }
    - name: match-label-keys
      description: With matchLabelKeys, which was added for this report, only the new pods count.
      events: ["apply:web-v2-match-label-keys.yaml"]
      expect: { spread_is_kept: holds }
