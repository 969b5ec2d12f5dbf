// Everyday broken set-ups, most beside a mended twin. Their files are in cases/, and the verdicts are model-labelled.
#include "support/cases.hpp"

#include <catch2/catch.hpp>

namespace support {
namespace {

void expect_trouble(const std::vector<Case>& cases) { expect_verdicts("trouble/cases", cases); }

TEST_CASE("Volumes hold pods back", "[trouble]") {
  expect_trouble({
      {"The new pod lands on another node, and waits for a volume that the old one keeps",
       "check one-writer-broken.yaml --nodes one-writer-nodes.yaml --event apply:one-writer-new.yaml", 1,
       "rollout_completes", "Multi-Attach error: its claim wiki-data"},
      {"Recreate frees the volume first",
       "check one-writer-fixed.yaml --nodes one-writer-nodes.yaml --event apply:one-writer-new-fixed.yaml"},
      {"ReadWriteOncePod keeps the new pod from being scheduled", "check rwop.yaml --event apply:rwop-v2.yaml", 1,
       "rollout_completes", "is ReadWriteOncePod"},
      {"The volume's zone has no other node", "check zonal-broken.yaml --event drain:any", 1, "pods_get_scheduled",
       "ties it to volume disk-0 in zone-0"},
      {"The volume's zone has a second node", "check zonal-fixed.yaml --event drain:any"},
      {"The volume is lost with its zone",
       "check zonal-fixed.yaml --fault zone-loss=1 --set cloud_deletes_lost_nodes=true --property replicas_converge", 1,
       "replicas_converge", "ties it to volume disk-0 in zone-0"},
      {"An emptyDir keeps its node",
       "check scratch-broken.yaml --nodes scratch-nodes.yaml --autoscaler 1.34 --property can_scale_down", 1,
       "can_scale_down", "volume scratch"},
      {"The pods are marked safe to evict",
       "check scratch-fixed.yaml --nodes scratch-nodes.yaml --autoscaler 1.34 --property can_scale_down"},
  });
}

TEST_CASE("Admission refuses pods and changes", "[trouble]") {
  expect_trouble({
      {"The quota has no room for the surge, and no old pod may go first",
       "check quota-broken.yaml --event apply:quota-new.yaml", 1, "rollout_completes",
       "would exceed requests.cpu in ResourceQuota team"},
      {"An old pod may go first, which makes room in the quota",
       "check quota-fixed.yaml --event apply:quota-new-fixed.yaml"},
      {"A webhook that fails closed refuses the pod that would serve it", "check webhook-broken.yaml --event drain:any",
       1, "replicas_converge", "fails closed, and has no Ready pod"},
      {"The webhook spares its own namespace", "check webhook-fixed.yaml --event drain:any"},
      {"volumeClaimTemplates cannot change", "check sts-claims.yaml --event apply:sts-claims-v2.yaml", 2, "",
       "volumeClaimTemplates is immutable"},
      {"The request is above the LimitRange's default limit", "check limitrange.yaml", 1, "replicas_converge",
       "than the default limit"},
      {"The namespace's Pod Security level refuses the template", "check pod-security.yaml", 1, "replicas_converge",
       "Pod Security level"},
      {"No pod without its ServiceAccount", "check no-service-account.yaml --self-contained", 1, "replicas_converge",
       "ServiceAccount wbe does not exist"},
      {"The cluster is assumed to have the ServiceAccount, and the report says so", "check no-service-account.yaml", 0,
       "", "ServiceAccount wbe"},
      {"No container starts without its Secret", "check missing-secret.yaml --self-contained", 1, "replicas_converge",
       "Secret nope does not exist"},
  });
}

TEST_CASE("Containers and probes keep an app from coming up", "[trouble]") {
  expect_trouble({
      {"The first member waits for peers that OrderedReady never creates", "check quorum-broken.yaml", 1,
       "replicas_converge", "until most of the 3 replicas run"},
      {"Parallel starts the members together", "check quorum-fixed.yaml"},
      {"The liveness probe gives up before the container has started up", "check slow-start-broken.yaml", 1,
       "replicas_converge", "livenessProbe gives up"},
      {"The probe waits long enough", "check slow-start-fixed.yaml"},
      {"An ordinary container that never exits keeps its Job running", "check proxy-broken.yaml", 1, "job_finishes",
       "sql-proxy never exits"},
      {"The kubelet stops a sidecar", "check proxy-fixed.yaml"},
  });
}

TEST_CASE("Services and spreads suffer from rollouts and drains", "[trouble]") {
  expect_trouble({
      {"Proxies still send to a pod that has had its SIGTERM",
       "check sigterm-broken.yaml --property requests_reach_live_pods --event apply:sigterm-new.yaml", 1,
       "requests_reach_live_pods", "gets its SIGTERM before the proxies"},
      {"A preStop sleep outlasts the proxies",
       "check sigterm-fixed.yaml --property requests_reach_live_pods --event apply:sigterm-new-fixed.yaml"},
      {"Both pods can share a node, and no budget holds one back",
       "check both-replicas-broken.yaml --event drain:any --property services_stay_available", 1,
       "services_stay_available", "Service receiver"},
      {"A budget holds one back",
       "check both-replicas-fixed.yaml --event drain:any --property services_stay_available"},
      {"Old pods count during a rollout, so it can end with both new ones on one node",
       "check skew.yaml --event apply:skew-new.yaml --property spread_is_kept", 1, "spread_is_kept",
       "beyond its maxSkew"},
  });
}

TEST_CASE("Hooks run in their turn", "[trouble]") {
  expect_trouble({
      {"Helm runs the hook once the app is Ready, and the app waits for the hook",
       "check hook-broken.yaml --set helm_wait=true", 1, "replicas_converge", "waits for Job migrate"},
      {"The Job is no hook, so it runs beside the app", "check hook-fixed.yaml --set helm_wait=true"},
      {"An install does not run a test hook", "check helm-test-pdb.yaml --event drain:any", 0, "",
       "are not run: Pod web-test"},
      {"A pre-install hook has ended before the app exists", "check helm-preinstall-min.yaml --event drain:any"},
      {"Argo CD deletes this hook once it succeeds", "check argo-hook.yaml --event drain:any"},
  });
}

}  // namespace
}  // namespace support
