# Source: https://github.com/rabbitmq/cluster-operator/issues/653, and pull request 658 for the fix.
# Unlike the source: the user never asks for less.
# The fix is enough for one resize. After two, a view from the middle of the first still looks like growth.
# No variant mends rabbitmq-782, a crash after the delete, which ends_the_same finds here too.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: rabbitmq-653 }
spec:
  description: An old, smaller volume size counts as a resize, for which the operator deletes the StatefulSet.
  models: [operator.kr]
  manifests: [cluster.yaml]
  faults: [controller-restart=1]
  properties: [live_objects_are_kept]
  variants:
    - name: reported
      description: Any size other than that of the claim template is a resize.
      expect: { live_objects_are_kept: violated }
    - name: fixed
      description: The published fix refuses a smaller size.
      set: { refuses_to_shrink: true }
      expect: { live_objects_are_kept: holds }
    - name: two-resizes
      description: The same fix, when the volume grows twice.
      set: { refuses_to_shrink: true, resizes: 2 }
      expect: { live_objects_are_kept: violated }
    - name: precondition
      description: The delete also has the StatefulSet's UID as a precondition.
      set: { refuses_to_shrink: true, resizes: 2, has_precondition: true }
      expect: { live_objects_are_kept: holds }
