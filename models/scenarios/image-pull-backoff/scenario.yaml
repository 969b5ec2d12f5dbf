# From the kubernetes/kubernetes issue "BackoffLimit does not work for pods in Jobs"; see docs/incidents.md.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: image-pull-backoff }
spec:
  description: A Job whose image never arrives blocks its CronJob for good.
  manifests: [node.yaml, forbid.yaml]
  events: ["apply:forbid-corrected.yaml"]
  kubernetes: "1.19"
  # No pod here ever fails, so a Job never needs a second one.
  set: { missing_images: ["example.com/report:typo"], pods_per_job: 1 }
  properties: [job_finishes, cronjob_runs_latest_template]
  variants:
    - name: original
      description: A Forbid CronJob with a bad image, later corrected.
      expect: { job_finishes: violated, cronjob_runs_latest_template: violated }
    - name: current
      description: The same on Kubernetes 1.34.
      kubernetes: "1.34"
      expect: { job_finishes: violated, cronjob_runs_latest_template: violated }
    - name: starting-deadline
      description: With startingDeadlineSeconds, which only skips the runs that are late.
      manifests: [node.yaml, starting-deadline.yaml]
      events: ["apply:starting-deadline-corrected.yaml"]
      expect: { cronjob_runs_latest_template: violated }
    - name: job-deadline
      description: With activeDeadlineSeconds on the Job.
      manifests: [node.yaml, job-deadline.yaml]
      events: ["apply:job-deadline-corrected.yaml"]
      expect: { job_finishes: holds, cronjob_runs_latest_template: holds }
    - name: replace
      description: "With concurrencyPolicy: Replace."
      manifests: [node.yaml, replace.yaml]
      events: ["apply:replace-corrected.yaml"]
      expect: { job_finishes: holds, cronjob_runs_latest_template: holds }
    - name: count-pull-failures
      description: What the reporter expected of the Job, with failed pulls counting toward backoffLimit.
      models: [count_pull_failures.kr]
      events: []
      set: { reaction_time: 1s }
      properties: [job_finishes, stuck_job_fails_in_time]
      expect: { job_finishes: holds, stuck_job_fails_in_time: { verdict: holds, worst_case: 11m58s } }
    - name: count-pull-failures-corrected
      description: The same change to Kubernetes 1.34, with the image later corrected.
      models: [count_pull_failures.kr]
      kubernetes: "1.34"
      expect: { job_finishes: holds, cronjob_runs_latest_template: holds }
