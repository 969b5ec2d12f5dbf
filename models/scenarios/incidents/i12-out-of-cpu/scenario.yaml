# Source: https://github.com/kubernetes/kubernetes/issues/106884
# Unlike the source: the two pods are a Job's.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i12-out-of-cpu }
spec:
  description: A kubelet reports a pod as finished before it frees its room, and rejects the next one as OutOfcpu.
  manifests: [node.yaml, job.yaml]
  kubernetes: "1.22"
  properties: [scheduled_pods_fit]
  variants:
    - name: reported
      description: An early patch of 1.22, which reports the phase before the teardown.
      set: { early_terminal_phase: true }
      expect: { scheduled_pods_fit: violated }
    - name: fixed
      description: A later patch, which holds the phase back until the pod is torn down.
      expect: { scheduled_pods_fit: holds }
