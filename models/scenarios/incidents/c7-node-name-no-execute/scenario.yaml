# Source: https://github.com/bingzheliu/Kivi/blob/81e6c253573b0cc41727885948c1240892d1a6e2/kivi/cases/case_generator.py
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: c7-node-name-no-execute }
spec:
  description: A nodeName puts each replacement pod back on the node whose NoExecute taint evicted the last.
  properties: [no_pod_churn]
  variants:
    - name: reported
      description: Kubernetes 1.23, where only taint eviction looks at the taint.
      manifests: [tainted-node.yaml, web.yaml]
      kubernetes: "1.23"
      expect: { no_pod_churn: violated }
    - name: untainted
      description: The node loses its taint.
      manifests: [node.yaml, web.yaml]
      kubernetes: "1.23"
      properties: [no_pod_churn, replicas_converge]
      expect: { no_pod_churn: holds, replicas_converge: holds }
    - name: current
      description: Kubernetes 1.34, where the kubelet may reject the pod first, and the loop goes on.
      manifests: [tainted-node.yaml, web.yaml]
      kubernetes: "1.34"
      expect: { no_pod_churn: violated }
