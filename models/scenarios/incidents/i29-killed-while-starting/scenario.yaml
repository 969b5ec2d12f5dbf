# Source: https://github.com/treeverse/charts/issues/143
# Unlike the source: the report says only that the start takes over 30 s. Here it takes 45 s.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i29-killed-while-starting }
spec:
  description: A liveness probe gives up before the server has started, so it is restarted for ever.
  properties: [replicas_converge]
  variants:
    - name: reported
      description: By default a probe gives up after three failures, 10 s apart.
      manifests: [server.yaml]
      expect: { replicas_converge: violated }
    - name: higher-threshold
      description: With failureThreshold 12 the server has time to start.
      manifests: [patient-server.yaml]
      expect: { replicas_converge: holds }
