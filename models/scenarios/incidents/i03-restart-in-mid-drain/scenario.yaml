# Source: https://github.com/kubernetes/autoscaler/issues/3949
# Unlike the source: the clean-up passes over the node because the autoscaler has cordoned it, not because it is
# unready.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i03-restart-in-mid-drain }
spec:
  description: The autoscaler restarts in mid-drain, and then takes the node that it tainted for a new one on its way.
  manifests: [cluster.yaml, autoscaler.yaml]
  kubernetes: "1.21"
  faults: [controller-restart=1]
  events: ["apply:report.yaml"]
  variants:
    - name: reported
      description: Autoscaler 1.21, whose clean-up at the start passes over cordoned nodes.
      properties: [pods_get_scheduled]
      expect: { pods_get_scheduled: violated }
    - name: fixed
      description: Autoscaler 1.26, which lifts its taint from every node at the start.
      autoscaler: "1.26"
      properties: [pods_get_scheduled, no_leaked_taint]
      expect: { pods_get_scheduled: holds, no_leaked_taint: holds }
