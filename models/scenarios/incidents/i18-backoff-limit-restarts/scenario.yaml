# Source: https://github.com/kubernetes/kubernetes/issues/54870
# Unlike the source: it runs as Kubernetes 1.18, which is later than the report.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i18-backoff-limit-restarts }
spec:
  description: A Job under OnFailure counts only failed pods, so a container that always fails is restarted for ever.
  manifests: [job.yaml]
  kubernetes: "1.18"
  faults: [container-crash]
  properties: [job_finishes]
  variants:
    - name: reported
      description: The Job controller of 2017, which does not look at restart counts.
      set: { job_counts_restarts: false, container_run_time: 1m, max_restarts: 3 }
      expect: { job_finishes: violated }
    - name: fixed
      description: Restarts in place count toward backoffLimit.
      expect: { job_finishes: holds }
