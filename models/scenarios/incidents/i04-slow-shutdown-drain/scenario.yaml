# Source: https://github.com/kubernetes/autoscaler/issues/5273
# Unlike the source: --max-pod-eviction-time exists only from autoscaler 1.25, so the fix needs an upgrade too.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i04-slow-shutdown-drain }
spec:
  description: A budget holds back the second eviction until the first pod has shut down, and the autoscaler gives up.
  kubernetes: "1.23"
  properties: [no_eviction_in_vain]
  variants:
    - name: reported
      description: Autoscaler 1.22 retries for 2 minutes, and a pod may take 10 to shut down.
      manifests: [cluster.yaml, autoscaler.yaml]
      expect: { no_eviction_in_vain: violated }
    - name: longer-eviction-time
      description: Autoscaler 1.25, the first with --max-pod-eviction-time, set to 15 minutes.
      manifests: [cluster.yaml, patient-autoscaler.yaml]
      properties: [no_eviction_in_vain, no_leaked_taint, can_scale_down]
      expect: { no_eviction_in_vain: holds, no_leaked_taint: holds, can_scale_down: holds }
