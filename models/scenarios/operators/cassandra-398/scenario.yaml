# Source: https://github.com/instaclustr/cassandra-operator/issues/398
# The fix is commit 26958ef. It covers only a pod that has been given its finalizer.
# Unlike the source: the scale down comes at rest, in place of the operator's wait for healthy nodes. With neither, a
# new pod can go before it has the finalizer, and its claim still stays.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: cassandra-398 }
spec:
  description: A scale down leaves a claim behind if the operator never sees its pod terminating.
  models: [operator.kr]
  manifests: [cluster.yaml]
  variants:
    - name: reported
      description: The pod is gone from the cache before a pass reads it.
      properties: [ends_the_same]
      expect: { ends_the_same: violated }
    - name: fixed
      description: A finalizer keeps each pod until the operator has deleted its claim.
      set: { holds_pods: true }
      expect: { cluster_matches_spec: holds, ends_the_same: holds, deletion_ends: holds }
