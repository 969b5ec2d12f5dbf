// Small clusters whose verdict changes if replicas, nodes or workloads are left out. Their files are in cases/.
#include "support/cases.hpp"

#include <catch2/catch.hpp>

namespace support {
namespace {

void expect_at_full_size(const std::vector<Case>& cases) { expect_verdicts("scale/cases", cases); }

TEST_CASE("Every replica, node and workload counts", "[scale]") {
  expect_at_full_size({
      {"Two stuck surge pods of another app leave api no room", "check stuck-rollout.yaml --workload deploy/api", 1,
       "pods_get_scheduled"},
      {"At its real count a pod never fits", "check cap-stuck-rollout.yaml --property pods_get_scheduled", 1,
       "pods_get_scheduled"},
      {"All three daemon pods can be down at once, which one node cannot show",
       "check ds.yaml --event apply:ds-v2.yaml --property replicas_stay_available", 1, "replicas_stay_available"},
      {"A critical DaemonSet preempts a pod on a full node", "check full-node-dump.yaml full-node-ds.yaml", 1,
       "pods_get_scheduled"},
      {"The budget has a slack of two, and not of one",
       "check slack-old.yaml --event drain:any --event apply:slack-new.yaml --property disruption_budget_respected"},
      {"Made-up nodes cover every nodeSelectorTerm", "check two-terms.yaml"},
      {"Five replicas are five", "check five.yaml quorum.kr --property five_ready"},
      {"From a settled start, no drain races the first scale-up",
       "check hpa-pdb.yaml --event drain:any --set load_changes=0"},
      {"100 CPUs of pods on 80 is a finding, and not a refusal", "check hundred.yaml", 1, "pods_get_scheduled"},
      {"Four Deployments on four nodes get a verdict", "check four.yaml --event drain:any"},
      {"A healthy daily CronJob reaches no scope limit", "check cron-plain.yaml --strict"},
      {"A ReplicaSet that only a user's controller scales deletes the unscheduled pod first",
       "check two.yaml scale_down_late.kr --property keeps_the_ready_pod"},
      {"A field that a user's property reads is recorded", "check job.yaml ready.kr --property a_pod_gets_ready"},
      {"A cut step stops time before the back-off ends, which hides the failure",
       "check cron-minute.yaml --set jobs_per_cronjob=1 --property job_succeeds --fault container-crash=6", 3},
  });
}

TEST_CASE("Every replica, node and workload counts under an autoscaler", "[scale]") {
  expect_at_full_size({
      {"It evicts web, is refused db and gives up, and web may be put back",
       "check two-budgets.yaml --nodes one-stays.yaml --autoscaler 1.34", 1, "no_pod_churn"},
      {"The same, as a change", "diff one-budget.yaml two-budgets.yaml --nodes one-stays.yaml --autoscaler 1.34", 1},
      {"Five pods, one at a time, outlast max-pod-eviction-time, and three do not",
       "check db5.yaml --nodes one-stays.yaml --autoscaler 1.34", 1, "no_eviction_in_vain"},
      {"No new node makes a DaemonSet of 3 CPUs fit a node of 2", "check ca-daemon.yaml --autoscaler 1.34", 1,
       "daemons_cover_nodes"},
  });
}

}  // namespace
}  // namespace support
