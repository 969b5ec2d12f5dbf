# Source: https://github.com/instaclustr/cassandra-operator/issues/402, and pull request 403 for the fix.
# The fix falls short twice. A stale cache still lists the old claim, and the delete goes by name. And a view from
# before the deletion hands the new StatefulSet to the old owner, so that the garbage collector takes it.
# No variant mends another fault, which ends_the_same finds: a finalizer whose cache lacks a claim leaves it behind.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: cassandra-402 }
spec:
  description: A finalizer runs again on a stale view, and deletes the claim of a new data center of the same name.
  models: [operator.kr]
  faults: [controller-restart=1]
  properties: [live_objects_are_kept]
  variants:
    - name: reported
      description: The finalizer lists claims by the name of the data center.
      expect: { live_objects_are_kept: violated }
    - name: fixed
      description: The published fix lists them by the data center's UID, which is not enough.
      set: { lists_by_uid: true }
      expect: { live_objects_are_kept: violated }
    - name: precondition
      description: The delete also has the claim's UID as a precondition. The StatefulSet can still be lost.
      set: { lists_by_uid: true, has_precondition: true }
      expect: { live_objects_are_kept: violated }
    - name: keep-owner
      description: A StatefulSet's owner is never replaced either.
      set: { lists_by_uid: true, has_precondition: true, keeps_owner: true }
      expect: { live_objects_are_kept: holds }
