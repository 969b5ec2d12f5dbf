# Source: https://github.com/kubernetes/autoscaler/issues/9287
# Unlike the source: two nodes and two replicas. The fault is in autoscaler 1.32.3 and later patches, 1.33.0 to 1.33.4,
# 1.34.0 to 1.34.3 and 1.35.0.
# With the fix: the fixed autoscaler never removes the node. With nodeTaintsPolicy: Honor it does, and the count
# settles.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i05-spread-oscillation }
spec:
  description: The autoscaler drains a node that the scheduler still counts in a spread, so it must add another.
  manifests: [nodes.yaml, web.yaml]
  kubernetes: "1.33"
  autoscaler: "1.33"
  set: { new_nodes_per_group: 2 }
  properties: [node_count_settles]
  variants:
    - name: reported
      description: Autoscaler 1.33.0, whose simulation of a drain leaves the node out.
      expect: { node_count_settles: violated }
    - name: fixed
      description: Autoscaler 1.36 keeps the node there, tainted, and so never begins the drain.
      autoscaler: "1.36"
      properties: [node_count_settles, can_scale_down]
      expect: { node_count_settles: holds, can_scale_down: violated }
    - name: honour-taints
      description: "Autoscaler 1.33.0 with nodeTaintsPolicy: Honor, under which the node goes for good."
      manifests: [nodes.yaml, web-honours-taints.yaml]
      properties: [node_count_settles, can_scale_down]
      expect: { node_count_settles: holds, can_scale_down: holds }
