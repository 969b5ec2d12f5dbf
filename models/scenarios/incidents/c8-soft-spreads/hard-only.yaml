apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
maxNoOfPodsToEvictTotal: 1
profiles:
  - name: default
    pluginConfig:
      - name: RemovePodsViolatingTopologySpreadConstraint
        args:
          constraints: [DoNotSchedule]
    plugins:
      balance: { enabled: [RemovePodsViolatingTopologySpreadConstraint] }
