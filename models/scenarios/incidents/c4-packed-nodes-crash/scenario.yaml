# Source: https://github.com/bingzheliu/Kivi/blob/81e6c253573b0cc41727885948c1240892d1a6e2/kivi/cases/case_generator.py (S4)
# Unlike the source: two nodes and one replica, with a DaemonSet for the other two pods on each node. Three replicas
# pass 1.7 million states.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: c4-packed-nodes-crash }
spec:
  description: Tightly packed nodes stop answering in turn, as each one's pods are replaced on another.
  set: { overload_threshold: 98 }
  properties: [nodes_stay_up]
  variants:
    - name: reported
      description: Two nodes of 64 CPUs with 42 taken on each, and one more pod of 21 that has to go somewhere.
      manifests: [nodes.yaml, tenants.yaml, web.yaml]
      expect: { nodes_stay_up: violated }
    - name: headroom
      description: The pod requests 8 CPUs, which leaves room on any node.
      manifests: [nodes.yaml, tenants.yaml, small-web.yaml]
      expect: { nodes_stay_up: holds }
