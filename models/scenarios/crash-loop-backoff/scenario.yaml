# From KEP-4603, "Tune CrashLoopBackOff", and its review; see docs/incidents.md.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: crash-loop-backoff }
spec:
  description: How often a crashing container restarts, and what that asks of the API server.
  manifests: [pod.yaml]
  faults: [container-crash]
  properties: [restart_rate, kubelet_request_rate]
  variants:
    - name: default
      description: From 10 s, doubling, up to 5 minutes.
      expect: { restart_rate: { worst_case: 5 }, kubelet_request_rate: { worst_case: 1100 } }
    - name: reduced-decay
      description: "With the gate ReduceDefaultCrashLoopBackOffDecay: from 1 s up to 60 s."
      manifests: [pod.yaml, reduced-decay.yaml]
      expect: { restart_rate: { worst_case: 10 }, kubelet_request_rate: { worst_case: 2200 } }
    - name: node-max-1s
      description: With the gate KubeletCrashLoopBackOffMax, and the node's maximum at 1 s.
      manifests: [pod.yaml, node-max-1s.yaml]
      expect: { restart_rate: { worst_case: 301 }, kubelet_request_rate: { worst_case: 6050 } }
    - name: rapid
      description: "The alternative restartPolicy: Rapid, from 250 ms up to 60 s."
      set: { crash_back_off_initial: 250ms, crash_back_off_cap: 60s }
      expect: { restart_rate: { worst_case: 12 }, kubelet_request_rate: { worst_case: 3300 } }
    - name: flat-after-success
      description: The alternative of a flat 5 s after exit code 0.
      models: [flat_after_success.kr]
      expect: { restart_rate: { worst_case: 62 }, kubelet_request_rate: { worst_case: 2200 } }
    - name: front-loaded
      description: The alternative of 1, 2, 4, 8 and 16 s, and then a long wait to catch up.
      models: [front_loaded.kr]
      expect: { restart_rate: { worst_case: 6 }, kubelet_request_rate: { worst_case: 2200 } }
    - name: runs-30s
      description: The default, for a container that runs for 30 s each time.
      set: { crash_after: 30s, restart_window: 6m }
      properties: [restart_rate]
      expect: { restart_rate: { worst_case: 5 } }
    - name: subsidised
      description: The same, under the alternative that takes the running time off the wait.
      models: [subsidised.kr]
      set: { crash_after: 30s, restart_window: 6m }
      properties: [restart_rate]
      expect: { restart_rate: { worst_case: 6 } }
