# Source: https://github.com/yugabyte/yugabyte-operator/issues/39
# The fix is one that we propose.
# Unlike the source: the counts are 1 and 2, and not 3 and 4.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: yugabyte-39 }
spec:
  description: The number of tablet servers depends on whether the operator saw a spec that has since been replaced.
  models: [operator.kr]
  manifests: [cluster.yaml]
  variants:
    - name: reported
      description: It misses the spec that asks for two servers, and the next has fewer than the replication factor.
      properties: [ends_the_same]
      expect: { ends_the_same: violated }
    - name: fixed
      description: The API server refuses a spec with fewer servers than the replication factor.
      set: { validates: true }
      expect: { cluster_matches_spec: holds, ends_the_same: holds }
