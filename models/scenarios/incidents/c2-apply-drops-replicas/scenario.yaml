# Source: https://github.com/bingzheliu/Kivi/blob/81e6c253573b0cc41727885948c1240892d1a6e2/kivi/cases/case_generator.py (H2)
# Unlike the source: the manifest had replicas before. An apply leaves alone a field that it never set, though Kivi's
# does not.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: c2-apply-drops-replicas }
spec:
  description: Applying a manifest that no longer has replicas cuts a Deployment to one pod, below its HPA's minimum.
  set: { load_changes: 0 }
  properties: [hpa_minimum_respected]
  variants:
    - name: reported
      description: The last manifest had replicas, so the apply clears the field and it defaults to 1.
      manifests: [web.yaml, pods.yaml, hpa.yaml]
      events: ["apply:web-without-replicas.yaml"]
      expect: { hpa_minimum_respected: violated }
    - name: keep-replicas
      description: The manifest keeps the field, at the HPA's minimum.
      manifests: [web.yaml, pods.yaml, hpa.yaml]
      events: ["apply:web.yaml"]
      set: { load_changes: 1 }
      expect: { hpa_minimum_respected: holds }
