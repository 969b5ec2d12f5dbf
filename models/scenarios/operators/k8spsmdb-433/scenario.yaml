# Source: https://jira.percona.com/browse/K8SPSMDB-433. The mechanism is inferred from the test plan
# mongodb-operator-stale-state-2 of https://github.com/sieve-project/sieve, and from the operator's deleteCfgIfNeeded.
# Sieve lists no fix, so the one here is this model's own.
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: k8spsmdb-433 }
spec:
  description: Sharding goes off and on, and a restarted operator that sees it off deletes the new config servers.
  models: [operator.kr]
  manifests: [cluster.yaml]
  faults: [controller-restart=1]
  properties: [live_objects_are_kept]
  variants:
    - name: reported
      description: While sharding is off, each pass deletes their StatefulSet by name.
      expect: { live_objects_are_kept: violated }
    - name: fixed
      description: The StatefulSet is labelled with the generation that it is for, and only a later one deletes it.
      set: { compares_generations: true }
      expect: { live_objects_are_kept: holds }
