# Source: https://github.com/pravega/zookeeper-operator/issues/312, and pull request 313 for the fix.
# The fix falls short: a cache that is as stale for claims still lists the old one, and the delete goes by name.
# No variant mends another fault, which ends_the_same finds: a finalizer whose cache lacks a claim leaves it behind.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: zookeeper-312 }
spec:
  description: A restarted operator sees a deletion that is long over, and deletes the claim of the re-created cluster.
  models: [operator.kr]
  faults: [controller-restart=1]
  properties: [live_objects_are_kept]
  variants:
    - name: reported
      description: The finalizer lists claims by the name of the cluster.
      expect: { live_objects_are_kept: violated }
    - name: fixed
      description: The published fix lists them by the cluster's UID, which is not enough.
      set: { lists_by_uid: true }
      expect: { live_objects_are_kept: violated }
    - name: precondition
      description: The delete also has the claim's UID as a precondition.
      set: { lists_by_uid: true, has_precondition: true }
      expect: { live_objects_are_kept: holds }
