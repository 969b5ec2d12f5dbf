# From kubernetes/kubernetes pull request 6794, "Kubelet: persist restart count of a container"; see
# docs/incidents.md.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: restart-count }
spec:
  description: A container's restart count goes down.
  manifests: [pod.yaml]
  faults: [container-crash]
  properties: [restart_count_monotonic, restart_count_exact]
  variants:
    # The kubelet of 2015 had no CrashLoopBackOff.
    - name: count-dead-containers
      description: Before the fix, the count is that of the dead containers, of which garbage collection keeps 5.
      set: { restart_counting: DeadContainers, dead_containers_kept: 5, crash_back_off_cap: 0s }
      properties: [restart_count_monotonic]
      expect: { restart_count_monotonic: violated }
    - name: persist-last-status
      description: The fix, with the last status held in memory and one dead instance kept.
      set: { restart_counting: LastStatus, crash_back_off_cap: 0s }
      expect: { restart_count_monotonic: holds, restart_count_exact: violated }
    - name: stale-reference
      description: The same, reading that status from the lagging pod cache.
      set: { restart_counting: CachedStatus, crash_back_off_cap: 0s }
      properties: [restart_count_monotonic]
      expect: { restart_count_monotonic: violated }
    - name: inverted-test
      description: The fix as it was first coded, which counts restarts that never happened.
      set: { restart_counting: InvertedTest, dead_containers_kept: 5, crash_back_off_cap: 0s }
      faults: [container-crash=1]
      properties: [restart_count_exact]
      expect: { restart_count_exact: violated }
    - name: inspect-error
      description: The fix, with the inspect error that it names as its exception.
      models: [inspect_error.kr]
      set: { restart_counting: LastStatus, crash_back_off_cap: 0s }
      properties: [restart_count_monotonic]
      expect: { restart_count_monotonic: violated }
    - name: no-sync-limit
      description: The fix, with nothing to pace its status updates.
      set: { restart_counting: LastStatus, crash_back_off_cap: 0s }
      properties: [status_update_rate]
      expect: { status_update_rate: { verdict: violated, worst_case: unbounded } }
    - name: sync-loop
      description: The fix, with the 10 s sync loop as the limit on status updates.
      models: [sync_loop.kr]
      set: { restart_counting: LastStatus, crash_back_off_cap: 0s }
      properties: [status_update_rate]
      expect: { status_update_rate: { verdict: holds, worst_case: 8 } }
    - name: current
      description: Today, each instance is created with its count.
      expect: { restart_count_monotonic: holds, restart_count_exact: holds }
    - name: kubelet-restart
      description: Today, with a kubelet that restarts.
      faults: [container-crash, kubelet-restart]
      expect: { restart_count_monotonic: holds, restart_count_exact: holds }
    - name: node-reboot
      description: Today, with a reboot that loses containers and logs.
      faults: [container-crash, node-reboot]
      properties: [restart_count_monotonic]
      expect: { restart_count_monotonic: violated }
    - name: reboot-keeps-logs
      description: Today, with a reboot that loses only the containers.
      faults: [container-crash, node-reboot]
      set: { reboot_keeps: Logs }
      properties: [restart_count_monotonic]
      expect: { restart_count_monotonic: holds }
