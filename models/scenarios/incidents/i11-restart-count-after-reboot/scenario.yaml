# Source: https://github.com/kubernetes/kubernetes/pull/99748
# With the fix: the count still falls if the reboot takes the logs too.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i11-restart-count-after-reboot }
spec:
  description: A reboot wipes the runtime's containers, and restartCount starts again from zero.
  manifests: [pod.yaml]
  faults: [container-crash=1, node-reboot=1]
  properties: [restart_count_monotonic]
  variants:
    - name: reported
      description: Kubernetes 1.21, where only a container records the count.
      kubernetes: "1.21"
      set: { reboot_keeps: Logs }
      expect: { restart_count_monotonic: violated }
    - name: fixed
      description: Kubernetes 1.22, which recovers the count from the names of the log files.
      kubernetes: "1.22"
      set: { reboot_keeps: Logs }
      expect: { restart_count_monotonic: holds }
    - name: logs-lost
      description: The fix, on a node that loses its logs too.
      kubernetes: "1.22"
      set: { reboot_keeps: Nothing }
      expect: { restart_count_monotonic: violated }
