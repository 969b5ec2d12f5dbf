# Source: https://github.com/Orange-OpenSource/casskop/issues/342
# The mechanism is inferred from Sieve's test plan and the operator's source, and not from the report.
# The fix is one that we propose. Unlike the source, it also refuses 0 for a datacenter that holds no data.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: casskop-342 }
spec:
  description: Scaling from 2 nodes to 1 and then 0 ends with one node or two, by what the operator saw.
  models: [operator.kr]
  manifests: [cluster.yaml]
  variants:
    - name: reported
      description: It misses the 1, refuses the 0, and puts back the 2.
      properties: [ends_the_same]
      expect: { ends_the_same: violated }
    - name: fixed
      description: The API server refuses the 0, so the spec stays at 1.
      set: { validates: true }
      expect: { cluster_matches_spec: holds, ends_the_same: holds }
