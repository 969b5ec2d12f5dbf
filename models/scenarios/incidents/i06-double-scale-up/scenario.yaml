# Source: https://github.com/kubernetes/kubernetes/issues/43709
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i06-double-scale-up }
spec:
  description: A new node is Ready before its network, so the autoscaler takes it for broken and orders another.
  manifests: [cluster.yaml, autoscaler.yaml]
  kubernetes: "1.18"
  set: { network_starts_late: true, new_nodes_per_group: 2 }
  properties: [no_surplus_nodes]
  variants:
    - name: reported
      description: As in early 2017, only a node that is not Ready counts as still starting.
      set: { autoscaler_waits_for_network: false }
      expect: { no_surplus_nodes: violated }
    - name: fixed
      description: So does one whose network is unavailable.
      properties: [no_surplus_nodes, pods_get_scheduled]
      expect: { no_surplus_nodes: holds, pods_get_scheduled: holds }
