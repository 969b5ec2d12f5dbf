# From a bug report against a forensics controller that ran its worker as a Job; see docs/incidents.md.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: taint-eviction-loop }
spec:
  description: The Job controller creates pods as fast as taint eviction deletes them.
  manifests: [node.yaml, job.yaml]
  kubernetes: "1.18"
  variants:
    - name: original
      description: Kubernetes 1.18, and a Job with nodeName on a NoExecute node.
      properties: [no_pod_churn, pod_creation_rate]
      expect: { no_pod_churn: violated, pod_creation_rate: { verdict: violated, worst_case: unbounded } }
    - name: current
      description: Kubernetes 1.34, where each deleted pod counts and the Job fails at its limit.
      kubernetes: "1.34"
      set: { pods_per_job: 3 }
      properties: [no_pod_churn, pod_creation_rate, job_finishes, backoff_limit_respected]
      expect:
        no_pod_churn: holds
        pod_creation_rate: { verdict: holds, worst_case: 3 }
        job_finishes: holds
        backoff_limit_respected: holds
    - name: ignore-disruption
      description: Kubernetes 1.34, with a podFailurePolicy that ignores DisruptionTarget.
      manifests: [node.yaml, ignore-disruption.yaml]
      kubernetes: "1.34"
      properties: [no_pod_churn, pod_creation_rate]
      expect: { no_pod_churn: violated }
    - name: node-affinity
      description: Node affinity in place of nodeName, so that the scheduler sees the taints.
      manifests: [node.yaml, node-affinity.yaml]
      properties: [no_pod_churn, pods_get_scheduled]
      expect: { no_pod_churn: holds, pods_get_scheduled: violated }
    - name: copy-tolerations
      description: The pod gets a toleration for each of the node's taints.
      manifests: [node.yaml, copy-tolerations.yaml]
      properties: [no_pod_churn, job_succeeds]
      expect: { no_pod_churn: holds, job_succeeds: holds }
    - name: bare-pod
      description: A bare pod in place of the Job.
      manifests: [node.yaml, pod.yaml]
      properties: [no_pod_churn]
      expect: { no_pod_churn: holds }
    - name: bare-pod-resubmit
      description: A bare pod, which an operator submits again on failure.
      manifests: [node.yaml, pod.yaml]
      models: [resubmit.kr]
      properties: [no_pod_churn]
      expect: { no_pod_churn: violated }
