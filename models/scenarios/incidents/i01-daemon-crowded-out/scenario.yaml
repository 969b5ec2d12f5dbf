# Source: https://github.com/aws/karpenter-provider-aws/issues/9269
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i01-daemon-crowded-out }
spec:
  description: The scheduler gives workload pods the room that Karpenter left on a new node for a DaemonSet.
  set: { new_nodes_per_group: 2 }
  properties: [daemons_cover_nodes]
  variants:
    - name: reported
      description: A new node holds two pods, and the DaemonSet has the same priority as the two that are pending.
      manifests: [pool.yaml, web.yaml, agent.yaml]
      expect: { daemons_cover_nodes: violated }
    - name: priority
      description: The DaemonSet has a higher priority, and preempts.
      manifests: [pool.yaml, web.yaml, critical-agent.yaml]
      expect: { daemons_cover_nodes: holds }
