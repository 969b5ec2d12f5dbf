# Source: https://github.com/KBVE/kbve/pull/13331
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i33-hook-before-its-account }
spec:
  description: An Argo CD PreSync hook needs a ServiceAccount that comes only in the phase after it.
  self_contained: true
  properties: [hooks_finish]
  variants:
    - name: reported
      description: The ServiceAccount is an ordinary resource.
      manifests: [app.yaml, account.yaml]
      expect: { hooks_finish: violated }
    - name: fixed
      description: It is a PreSync hook too, in an earlier wave.
      manifests: [app.yaml, early-account.yaml]
      expect: { hooks_finish: holds }
