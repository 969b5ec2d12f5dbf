# Source: https://github.com/kubernetes/kubernetes/issues/91235
# Unlike the source: it runs as Kubernetes 1.18, which is later than the report.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i19-pod-gc-erases-progress }
spec:
  description: Pod garbage collection deletes a Job's succeeded pods, so the Job runs them again and never completes.
  manifests: [job.yaml]
  set: { terminated_pod_gc_threshold: 1 }
  properties: [job_finishes, job_keeps_its_count]
  variants:
    - name: reported
      description: Kubernetes 1.18, whose Job controller counts the pods that exist.
      kubernetes: "1.18"
      expect: { job_finishes: violated, job_keeps_its_count: violated }
    - name: fixed
      description: Kubernetes 1.25, where a finalizer keeps each pod until the Job's status has counted it.
      kubernetes: "1.25"
      expect: { job_finishes: holds, job_keeps_its_count: holds }
