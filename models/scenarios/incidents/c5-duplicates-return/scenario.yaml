# Source: https://github.com/bingzheliu/Kivi/blob/81e6c253573b0cc41727885948c1240892d1a6e2/kivi/cases/case_generator.py (S1)
# Unlike the source: the policy evicts one pod in a run.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: c5-duplicates-return }
spec:
  description: RemoveDuplicates evicts a pod from the only node that has room for it.
  properties: [evictions_stop]
  variants:
    - name: reported
      description: Five replicas sit 1, 1 and 3, and the first two nodes are full.
      manifests: [nodes.yaml, web.yaml, pods.yaml, tenants.yaml, policy.yaml]
      expect: { evictions_stop: violated }
    - name: free-room
      description: The pods that filled the first two nodes are gone.
      manifests: [nodes.yaml, web.yaml, pods.yaml, policy.yaml]
      expect: { evictions_stop: holds }
