# Source: https://github.com/pravega/zookeeper-operator/issues/101
# With the fix: the new pod is Ready before it leads, so for a while nothing does the operator's work.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i30-ready-only-as-leader }
spec:
  description: An operator's new pod is Ready only once it leads, and the old leader stays until the new pod is Ready.
  manifests: [operator.yaml]
  properties: [rollout_completes]
  variants:
    - name: reported
      description: The readiness probe looks for a file that only the leader writes.
      events: ["apply:operator-v2.yaml"]
      expect: { rollout_completes: violated }
    - name: no-probe
      description: The new version has no such probe.
      events: ["apply:operator-v2-no-probe.yaml"]
      expect: { rollout_completes: holds }
