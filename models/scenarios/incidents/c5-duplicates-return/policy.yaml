apiVersion: v1
kind: ConfigMap
metadata: { name: descheduler-policy, namespace: kube-system }
data:
  policy.yaml: |
    apiVersion: descheduler/v1alpha2
    kind: DeschedulerPolicy
    maxNoOfPodsToEvictTotal: 1
    profiles:
      - name: default
        pluginConfig:
          - name: RemoveDuplicates
        plugins:
          balance: { enabled: [RemoveDuplicates] }
