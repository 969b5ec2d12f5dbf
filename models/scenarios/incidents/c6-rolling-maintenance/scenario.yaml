# Source: https://github.com/bingzheliu/Kivi/blob/81e6c253573b0cc41727885948c1240892d1a6e2/kivi/cases/case_generator.py (S6)
# Unlike the source: a node goes down by being drained, which is what lets a budget help.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: c6-rolling-maintenance }
spec:
  description: Maintenance of one node after another takes two replicas at once, as nothing moves a pod back.
  events: ["drain:each"]
  set: { scheduler_scores: true }
  properties: [replicas_stay_available]
  variants:
    - name: reported
      description: Three replicas with a soft spread, one on each node.
      manifests: [nodes.yaml, web.yaml, pods.yaml]
      expect: { replicas_stay_available: violated }
    - name: budget
      description: A disruption budget lets only one pod go at a time.
      manifests: [nodes.yaml, web.yaml, pods.yaml, budget.yaml]
      expect: { replicas_stay_available: holds }
