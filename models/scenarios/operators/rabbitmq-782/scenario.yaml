# Source: https://github.com/rabbitmq/cluster-operator/issues/782
# The fix is pull request 838.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: rabbitmq-782 }
spec:
  description: A crash in the middle of a resize leaves a volume small for good.
  models: [operator.kr]
  manifests: [cluster.yaml]
  faults: [controller-restart=1]
  set: { api_server_lag: 0s }
  variants:
    - name: reported
      description: It crashes after deleting the StatefulSet, whose template was the only sign that the claim is small.
      properties: [ends_the_same]
      expect: { ends_the_same: violated }
    - name: fixed
      description: It compares the spec with the claim itself.
      set: { api_server_lag: 0s, asks_the_claim: true }
      expect: { cluster_matches_spec: holds, ends_the_same: holds }
