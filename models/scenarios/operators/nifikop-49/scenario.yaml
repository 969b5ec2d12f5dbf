# Source: https://github.com/konpyutaika/nifikop/issues/49
# The fix is the order of writes in the operator's later source.
# Unlike the source: a label on the pod stands for the configuration that it has loaded.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: nifikop-49 }
spec:
  description: A crash after a change of configuration leaves a NiFi node running with the old one.
  models: [operator.kr]
  manifests: [cluster.yaml]
  faults: [controller-restart=1]
  set: { api_server_lag: 0s }
  variants:
    - name: reported
      description: It crashes between writing the configuration and marking the node, and then sees nothing to do.
      properties: [ends_the_same]
      expect: { ends_the_same: violated }
    - name: fixed
      description: It marks the node first.
      set: { api_server_lag: 0s, marks_first: true }
      expect: { cluster_matches_spec: holds, ends_the_same: holds, deletion_ends: holds }
