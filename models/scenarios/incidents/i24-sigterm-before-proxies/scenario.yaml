# Source: https://github.com/groundlight/edge-endpoint/pull/374
# With the fix: the sleep is enough only while the endpoints and the proxies together lag by less. solve gives the least
# that is safe.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i24-sigterm-before-proxies }
spec:
  description: In a rollout the old pod gets its SIGTERM while kube-proxy still sends it requests.
  properties: [requests_reach_live_pods]
  variants:
    - name: reported
      description: The kubelet and the endpoints learn of the deletion at the same time.
      manifests: [node.yaml, service.yaml, inference.yaml, pod.yaml]
      events: ["apply:inference-v2.yaml"]
      expect: { requests_reach_live_pods: violated }
    - name: pre-stop
      description: A preStop hook sleeps for 10 s first.
      manifests: [node.yaml, service.yaml, sleeping.yaml, pod.yaml]
      events: ["apply:sleeping-v2.yaml"]
      expect: { requests_reach_live_pods: holds }
