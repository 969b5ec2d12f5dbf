# Source: https://github.com/GoogleCloudPlatform/anthos-service-mesh-packages/issues/1315
# The report gives no fix, so the second variant has the usual one.
# Unlike the source: the proxy is written into the Job, not injected.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: i31-sidecar-never-exits }
spec:
  description: A service mesh's proxy runs on after a Job's work is done, so the Job never completes.
  properties: [job_finishes]
  variants:
    - name: reported
      description: The proxy is an ordinary container.
      manifests: [job.yaml]
      expect: { job_finishes: violated }
    - name: native-sidecar
      description: As an init container with restartPolicy Always, it is stopped once the work is done.
      manifests: [job-with-sidecar.yaml]
      expect: { job_finishes: holds }
