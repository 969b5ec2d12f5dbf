# Source: https://jira.percona.com/browse/K8SPXC-918
# The mechanism is inferred from Sieve's test plan and symptom, and not from the report. The fix is one that we propose.
# Unlike the source: the sizes are 1, 2 and 1, and not 3, 5 and 3.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: k8spxc-918 }
spec:
  description: Scaling up and back leaves other claims if the operator misses the larger size.
  models: [operator.kr]
  manifests: [cluster.yaml]
  variants:
    - name: reported
      description: The second claim is made only if it sees the larger size, and is then never deleted.
      properties: [ends_the_same]
      expect: { ends_the_same: violated }
    - name: fixed
      description: It deletes the claims beyond the size, and their data with them.
      set: { deletes_claims: true }
      expect: { cluster_matches_spec: holds, ends_the_same: holds, deletion_ends: holds }
