# Source: https://github.com/bingzheliu/Kivi/blob/81e6c253573b0cc41727885948c1240892d1a6e2/kivi/cases/case_generator.py (H1)
# Unlike the source: after its start-up a pod takes its share of the load, where Kivi's uses a fixed 3/8 of its request.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: c1-startup-cpu }
spec:
  description: The CPU that new pods use while they start drives an HPA to its maximum, and back.
  set: { load_changes: 0, max_replicas: 6 }
  properties: [replica_count_never_swings]
  variants:
    - name: reported
      description: Each pod uses its whole request for five minutes. Only a swing from 1 to 6 counts.
      manifests: [web.yaml, hpa.yaml]
      set: { load_changes: 0, max_replicas: 6, max_needless_replicas: 4 }
      expect: { replica_count_never_swings: violated }
    - name: scale-up-window
      description: The HPA waits out the start-up before it scales up. No swing at all is allowed.
      manifests: [web.yaml, patient-hpa.yaml]
      expect: { replica_count_never_swings: holds }
