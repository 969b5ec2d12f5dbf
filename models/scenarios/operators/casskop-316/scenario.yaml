# Source: https://github.com/Orange-OpenSource/casskop/issues/316, and pull request 322 for the fix (344 reverts it).
# Unlike the source: one rack, whose StatefulSet is never updated.
# The fix falls short: a stale cache shows the old claim with the old cluster's UID, and the delete goes by name.
# No variant mends another fault, which ends_the_same finds: a finalizer whose cache lacks a claim leaves it behind.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: casskop-316 }
spec:
  description: A stale deletionTimestamp makes the operator delete the claims in each rack of a re-created cluster.
  models: [operator.kr]
  faults: [controller-restart=1]
  properties: [live_objects_are_kept]
  variants:
    - name: reported
      description: Claims are picked by cluster, data center and rack.
      expect: { live_objects_are_kept: violated }
    - name: fixed
      description: The published fix also compares a label with the cluster's UID, which is not enough.
      set: { checks_uid: true }
      expect: { live_objects_are_kept: violated }
    - name: precondition
      description: The delete also has the claim's UID as a precondition.
      set: { checks_uid: true, has_precondition: true }
      expect: { live_objects_are_kept: holds }
