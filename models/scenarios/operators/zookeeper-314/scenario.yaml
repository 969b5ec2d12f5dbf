# Source: https://github.com/pravega/zookeeper-operator/issues/314, and the operator's label owner-rv for the fix.
# Unlike the source: the label has the generation, and not the resourceVersion.
# No property here judges the other half of the report, that the stale pass also shrinks the StatefulSet.
# The fix falls short: it guards the StatefulSet, but claims are cleaned up earlier in the pass.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: zookeeper-314 }
spec:
  description: After a scale down and up, a restarted operator sees the smaller size and deletes a claim that is in use.
  models: [operator.kr]
  manifests: [cluster.yaml]
  faults: [controller-restart=1]
  properties: [live_objects_are_kept]
  variants:
    - name: reported
      description: A claim beyond the replicas is deleted once the status agrees with the spec.
      expect: { live_objects_are_kept: violated }
    - name: fixed
      description: The published fix stops a pass whose cluster is older than the StatefulSet, which is too late.
      set: { compares_versions: true }
      expect: { live_objects_are_kept: violated }
    - name: clean-up-last
      description: Claims are deleted only after that check and the update.
      set: { compares_versions: true, cleans_up_last: true }
      expect: { live_objects_are_kept: holds }
