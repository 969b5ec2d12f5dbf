# Source: https://jira.percona.com/browse/K8SPXC-896
# The mechanism is inferred from Sieve's test plan and the operator's source, and not from the report.
# The fix is modelled on that of K8SPSMDB-578, the same bug in a sister operator.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: k8spxc-896 }
spec:
  description: A crash between two Secrets leaves an XtraDB cluster without its internal certificate.
  models: [operator.kr]
  manifests: [cluster.yaml]
  faults: [controller-restart=1]
  set: { api_server_lag: 0s }
  variants:
    - name: reported
      description: It crashes after the first Secret, which it then takes to stand for both.
      properties: [ends_the_same]
      expect: { ends_the_same: violated }
    - name: fixed
      description: It looks for each Secret.
      set: { api_server_lag: 0s, checks_each: true }
      expect: { cluster_matches_spec: holds, ends_the_same: holds }
