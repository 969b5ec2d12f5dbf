apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: default
    pluginConfig:
      - name: DefaultEvictor
        args: { nodeFit: true }
      - name: LowNodeUtilization
        args:
          thresholds: { memory: 25 }
          targetThresholds: { memory: 70 }
    plugins:
      balance: { enabled: [LowNodeUtilization] }
