# Source: https://github.com/apache/skywalking-helm/pull/190
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i32-hook-behind-its-app }
spec:
  description: Under helm --wait a hook runs once the app is Ready, and the app is Ready once the hook has run.
  set: { helm_wait: true }
  properties: [replicas_converge]
  variants:
    - name: reported
      description: The Job that makes the schema is a post-install hook.
      manifests: [server.yaml, hook.yaml]
      expect: { replicas_converge: violated }
    - name: fixed
      description: It is an ordinary Job, which is installed along with the app.
      manifests: [server.yaml, job.yaml]
      expect: { replicas_converge: holds }
