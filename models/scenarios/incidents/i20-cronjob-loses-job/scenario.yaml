# Source: https://github.com/kubernetes/kubernetes/pull/120649
# Unlike the source: the property has a deadline, since a Job that is lost still ends some day. The delay to the next
# run is not shown.
# With the fix: the Job is still lost if the next run falls due before the retry.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i20-cronjob-loses-job }
spec:
  description: A CronJob's status write fails, and the Job that it has just created never gets into status.active.
  manifests: [cronjob.yaml]
  faults: [api-error=1]
  properties: [cronjob_lists_its_jobs]
  variants:
    - name: reported
      description: An early patch of 1.28, whose retry stops at AlreadyExists.
      kubernetes: "1.28"
      set: { cronjob_repairs_status: false }
      expect: { cronjob_lists_its_jobs: violated }
    - name: fixed
      description: Kubernetes 1.29, whose retry writes the status again.
      kubernetes: "1.29"
      expect: { cronjob_lists_its_jobs: holds }
    - name: late-start
      description: The fix, where a long run holds the next one back until a third is due before the retry.
      manifests: [no-deadline.yaml]
      kubernetes: "1.29"
      set: { pods_per_job: 1 }
      expect: { cronjob_lists_its_jobs: violated }
