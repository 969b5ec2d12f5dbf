# Source: https://github.com/yugabyte/yugabyte-operator/issues/35, and the description of pull request 37 for the fix.
# Unlike the source: one Secret stands for those of the masters and the tablet servers.
# The fix keeps the Secret. But after a crash before the label is written, the Secret can never be deleted. That rests
# on taking a missing label for the empty UID, of which the description says nothing.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: yugabyte-35 }
spec:
  description: TLS is turned on, and a restarted operator that still sees it off deletes the new Secret.
  models: [operator.kr]
  faults: [controller-restart=1]
  properties: [live_objects_are_kept, cluster_matches_spec]
  variants:
    - name: reported
      description: While TLS is off, a Secret that is found is deleted.
      expect: { live_objects_are_kept: violated, cluster_matches_spec: holds }
    - name: fixed
      description: The proposed fix notes the Secret's UID on the cluster after the create, for a precondition.
      set: { notes_uid: true }
      expect: { live_objects_are_kept: holds, cluster_matches_spec: violated }
    - name: note-in-each-pass
      description: Any pass writes a missing note, by an update that conflicts if the view is stale.
      set: { notes_uid: true, notes_in_each_pass: true }
      expect: { live_objects_are_kept: holds, cluster_matches_spec: holds }
