# Source: https://github.com/bingzheliu/Kivi/blob/81e6c253573b0cc41727885948c1240892d1a6e2/kivi/cases/case_generator.py (S9)
# Unlike the source: the policy evicts one pod in a run. Without that limit it passes 700,000 states.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: c8-soft-spreads }
spec:
  description: The descheduler enforces two spreads that the scheduler only prefers, and that no placement meets.
  properties: [evictions_stop]
  variants:
    - name: reported
      description: Six replicas on one on-demand and two spot nodes, spread softly by node and by kind of node.
      manifests: [nodes.yaml, web.yaml, pods.yaml, policy.yaml]
      expect: { evictions_stop: violated }
    - name: hard-only
      description: The descheduler acts on hard constraints only, wherever the scheduler puts the pods.
      manifests: [nodes.yaml, web.yaml, hard-only.yaml]
      expect: { evictions_stop: holds }
