# Source: https://k8ssandra.atlassian.net/browse/K8SSAND-1023
# The mechanism is inferred from Sieve's test plan and the operator's source, and not from the report. So is the fix.
# Unlike the source: the pod starts without the keystore, so only the missing Secret shows.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: k8ssand-1023 }
spec:
  description: A crash after the certificate authority is made leaves Cassandra without its keystore.
  models: [operator.kr]
  manifests: [cluster.yaml]
  faults: [controller-restart=1]
  set: { api_server_lag: 0s }
  variants:
    - name: reported
      description: It crashes after the authority's Secret, and makes the keystore only along with a new authority.
      properties: [ends_the_same]
      expect: { ends_the_same: violated }
    - name: fixed
      description: It looks for the keystore on each pass.
      set: { api_server_lag: 0s, checks_keystore: true }
      expect: { cluster_matches_spec: holds, ends_the_same: holds }
