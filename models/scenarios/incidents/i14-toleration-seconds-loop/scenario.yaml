# Source: https://github.com/kubernetes/kubernetes/issues/117520
# With the fix: the churn stops because the pod stays Pending.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i14-toleration-seconds-loop }
spec:
  description: A pod that tolerates a taint for ten seconds is scheduled onto it, evicted and replaced, for ever.
  properties: [no_pod_churn]
  variants:
    - name: reported
      description: The scheduler disregards tolerationSeconds, and each replacement gets a fresh timer.
      manifests: [node.yaml, web.yaml]
      expect: { no_pod_churn: violated }
    - name: no-schedule-too
      description: The node has the same taint as NoSchedule too, which leaves one pod Pending instead.
      manifests: [node-no-schedule.yaml, web.yaml]
      properties: [no_pod_churn, pods_get_scheduled]
      expect: { no_pod_churn: holds, pods_get_scheduled: violated }
