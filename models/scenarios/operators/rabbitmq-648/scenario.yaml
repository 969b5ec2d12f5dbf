# Source: https://github.com/rabbitmq/cluster-operator/issues/648, and controllers/reconcile_finalizer.go for the fix.
# The fix closes the reported way, and leaves another: a view from before the deletion hands the new StatefulSet to
# the old owner, so that the garbage collector takes it.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: rabbitmq-648 }
spec:
  description: A stale deletionTimestamp makes the operator delete the StatefulSet of a re-created cluster.
  models: [operator.kr]
  faults: [controller-restart=1]
  properties: [live_objects_are_kept]
  variants:
    - name: reported
      description: The finalizer deletes the StatefulSet by name.
      expect: { live_objects_are_kept: violated }
    - name: fixed
      description: The published fix checks the owner and sets a precondition. The StatefulSet can still be lost.
      set: { checks_uids: true }
      expect: { live_objects_are_kept: violated }
    - name: keep-owner
      description: A StatefulSet's owner is never replaced either.
      set: { checks_uids: true, keeps_owner: true }
      expect: { live_objects_are_kept: holds }
