apiVersion: karpenter.sh/v1
kind: NodePool
metadata: { name: default }
spec:
  template:
    spec:
      nodeClassRef: { kind: EC2NodeClass, name: default }
      expireAfter: Never
      requirements:
        - { key: karpenter.k8s.aws/instance-cpu, operator: In, values: ["2"] }
  disruption: { consolidateAfter: Never }
