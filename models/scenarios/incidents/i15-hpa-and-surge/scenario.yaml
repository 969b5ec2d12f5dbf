# Source: https://github.com/kubernetes/kubernetes/issues/72775
# Unlike the source: the HPA's maximum is 4.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i15-hpa-and-surge }
spec:
  description: An HPA takes a rollout's surge for the count that it wanted, and the rollout surges above that.
  manifests: [web.yaml, pods.yaml, hpa.yaml]
  events: ["apply:web-v2.yaml"]
  properties: [no_needless_replicas]
  variants:
    - name: reported
      description: The HPA writes status.replicas back into the spec. Only a climb by two or more counts.
      set: { load_changes: 0, max_replicas: 4, max_needless_replicas: 1, hpa_counts_status_replicas: true }
      expect: { no_needless_replicas: violated }
    - name: fixed
      description: Today's HPA, which goes by spec.replicas. No climb at all is allowed.
      set: { load_changes: 0, max_replicas: 4 }
      expect: { no_needless_replicas: holds }
