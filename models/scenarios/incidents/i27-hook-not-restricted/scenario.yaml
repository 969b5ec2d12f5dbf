# Source: https://github.com/open-policy-agent/gatekeeper/pull/2351
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i27-hook-not-restricted }
spec:
  description: A namespace's Pod Security level refuses the pod of a Helm hook, so the install never ends.
  properties: [hooks_finish]
  variants:
    - name: reported
      description: The hook's container has no seccompProfile.
      manifests: [namespace.yaml, manager.yaml, hook.yaml]
      expect: { hooks_finish: violated }
    - name: fixed
      description: It has RuntimeDefault.
      manifests: [namespace.yaml, manager.yaml, confined-hook.yaml]
      expect: { hooks_finish: holds }
