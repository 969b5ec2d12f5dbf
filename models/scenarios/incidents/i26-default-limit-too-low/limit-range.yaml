apiVersion: v1
kind: LimitRange
metadata: { name: defaults }
spec:
  limits:
    - type: Container
      min: { cpu: 1m }
      max: { cpu: "1" }
      default: { cpu: 10m }
      defaultRequest: { cpu: 10m }
