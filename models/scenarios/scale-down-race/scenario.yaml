# The incident and the designs are from a kubernetes/autoscaler issue; docs/incidents.md tells the story.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: scale-down-race }
spec:
  description: The autoscaler deletes a node just as the scheduler binds a pod to it.
  manifests: [cluster.yaml, jobs.yaml]
  kubernetes: "1.18"
  autoscaler: "1.18"
  properties: [no_pod_on_deleted_node, can_scale_down]
  expect: { can_scale_down: holds }
  variants:
    - name: original
      description: "Autoscaler 1.18: taint, then delete."
      expect: { no_pod_on_deleted_node: violated }

    - name: recheck-after-taint
      description: Taint, list the pods live, and give up if there is one.
      models: [recheck_after_taint.kr]
      expect: { no_pod_on_deleted_node: violated }

    - name: evict-fresh-list
      description: Taint, list the pods live, and evict what is there.
      models: [evict_fresh_list.kr]
      expect: { no_pod_on_deleted_node: violated }

    - name: two-loops
      description: Taint in one loop; look again and delete in the next, 10 s later.
      models: [two_loops.kr]
      expect: { no_pod_on_deleted_node: holds }

    - name: no-execute
      description: Taint with NoExecute, then delete.
      kubernetes: "1.34"
      models: [no_execute.kr]
      expect: { no_pod_on_deleted_node: violated }

    - name: no-execute-delay
      description: Taint with NoExecute, wait 60 s, then delete.
      kubernetes: "1.34"
      models: [no_execute.kr]
      set: { no_execute_wait: 60s }
      expect: { no_pod_on_deleted_node: holds }

    - name: graceful-shutdown
      description: Autoscaler 1.18 on Kubernetes 1.34, with a graceful node shutdown that the cloud waits for.
      kubernetes: "1.34"
      set: { shutdown_grace_period: 30s }
      properties: [no_pod_on_deleted_node, pods_terminate_gracefully, can_scale_down]
      expect: { no_pod_on_deleted_node: violated, pods_terminate_gracefully: holds }

    - name: taint-sleep-recheck
      description: "Autoscaler 1.26 on: taint, sleep, look at its cache, and untaint or delete."
      kubernetes: "1.34"
      autoscaler: "1.34"
      expect: { no_pod_on_deleted_node: holds }

    - name: slow-scheduler
      description: The same, with no bound on the scheduler's lag.
      kubernetes: "1.34"
      autoscaler: "1.34"
      set: { scheduler_lag: unbounded }
      expect: { no_pod_on_deleted_node: violated }

    - name: tolerate-everything
      description: The same as taint-sleep-recheck, with a pod that tolerates every taint.
      manifests: [cluster.yaml, tolerant-jobs.yaml]
      kubernetes: "1.34"
      autoscaler: "1.34"
      expect: { no_pod_on_deleted_node: violated }
