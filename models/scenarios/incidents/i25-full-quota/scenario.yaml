# Source: https://github.com/kubernetes/kubernetes/issues/89209
# The report gives no fix, so the second variant has the usual one.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i25-full-quota }
spec:
  description: A quota has no room for a rollout's new pod, and the old one may not go first.
  manifests: [quota.yaml, web.yaml]
  events: ["apply:web-v2.yaml"]
  properties: [rollout_completes]
  variants:
    - name: reported
      description: The quota allows one pod, and the Deployment has one.
      expect: { rollout_completes: violated }
    - name: larger-quota
      description: The quota allows two.
      manifests: [larger-quota.yaml, web.yaml]
      expect: { rollout_completes: holds }
    - name: recreate
      description: The old pod goes first. The new one is refused only until the quota's status has caught up.
      events: ["apply:web-v2-recreate.yaml"]
      expect: { rollout_completes: holds }
