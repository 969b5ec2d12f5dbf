# See docs/operators.md.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: own-controller }
spec:
  description: An operator that makes one Job for a custom resource, until something goes wrong halfway.
  manifests: [checkpoint.yaml]
  models: [operator.kr]
  properties: [one_worker, checkpoint_is_taken]
  expect: { one_worker: holds, checkpoint_is_taken: holds }
  variants:
    - name: no-faults
      description: With no faults, the operator is right.
    - name: restart
      description: The operator restarts between creating the Job and recording it.
      faults: [controller-restart=1]
      expect: { one_worker: violated }
    - name: api-error
      description: The Job is created, but the reply is lost.
      faults: [api-error=1]
      expect: { one_worker: violated }
    - name: fixed-name
      description: The Job's name follows from the resource's, so a second create fails.
      faults: [controller-restart=1, api-error=1]
      set: { fixed_job_name: true }
