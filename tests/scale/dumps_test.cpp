// Running clusters that are far too large to search whole.
#include <numeric>

#include "scale/running_clusters.hpp"
#include "support/program.hpp"

namespace kr::kube::testing::bundles {
namespace {

// Twenty pods on ten nodes, of which the last is in a state of its own, and a budget.
std::string large_app(const std::string& last_metadata, const std::string& last_status, int may_be_down) {
  constexpr int kReplicas = 20;
  std::string text = fleet(10, 3) + app("ReplicaSet", "web", fmt::format("replicas: {},", kReplicas), "") +
                     guarded("web", fmt::format("maxUnavailable: {}", may_be_down));
  for (int index = 1; index <= kReplicas; ++index) {
    const bool is_last = index == kReplicas;
    text += pod(fmt::format("web-{}, {} labels: {{app: web, tier: all}}{}", index, is_last ? last_metadata : "",
                            owned_by("ReplicaSet", "web")),
                fmt::format("nodeName: n{},", 1 + (index % 10)),
                fmt::format("status: {{phase: Running, {}}}, ", is_last ? last_status : kReady));
  }
  return text;
}

support::Json drained(const std::string& dump, int status) {
  return support::report_of(support::split("check - --event drain:any --strict"), status, {.input = dump});
}

}  // namespace

TEST_CASE("Any of 30 nodes can be drained if the others have room", "[scale]") {
  const support::Json report = drained(busy_fleet(30), 0);
  for (const char* name : {"drain_completes", "pods_get_scheduled", "replicas_converge"}) {
    const support::Json property = support::property_in(report, name);
    CHECK(property["verdict"] == "holds");
    CHECK(property["basis"] == "slices");
    CHECK(property["vacuous"] == false);
  }
}

TEST_CASE("A pod that fits no other of 30 nodes is shown in a run of the whole cluster", "[scale]") {
  const std::string dump =
      busy_fleet(30) + node("n31, labels: {kubernetes.io/hostname: n31}") + running_on("big", "1", {31});
  const support::Json property = support::property_in(drained(dump, 1), "pods_get_scheduled");
  CHECK(property["verdict"] == "violated");
  CHECK(property["basis"] == "run");
  CHECK(property["undecided"].empty());
  REQUIRE(property["offenders"].size() == 1);
  CHECK(property["offenders"][0]["name"] == "big");
  CHECK_THAT(support::steps_of(property).dump(), Catch::Contains("n31") && Catch::Contains("big-31"));
}

TEST_CASE("A large app gets a verdict though one of its pods is terminating, starting or crashing", "[scale]") {
  drained(large_app("deletionTimestamp: '2025-01-01T00:00:00Z',", kReady, 1), 0);
  drained(large_app("", "", 1), 0);
  const std::string crashing = "containerStatuses: [{name: c, state: {waiting: {reason: CrashLoopBackOff}}}]";
  const auto drain = [&](int may_be_down, int status) {
    support::report_of(support::split("check - --event drain:n5 --property drain_completes --remedies off"), status,
                       {.input = large_app("", crashing, may_be_down)});
  };
  drain(2, 0);
  drain(1, 1);
}

TEST_CASE("The HPA of a large app can scale it down to what its budget needs", "[scale]") {
  Numbers nodes(30);
  std::iota(nodes.begin(), nodes.end(), 1);
  const std::string hpa = object(
      "autoscaling/v1", "HorizontalPodAutoscaler", "web",
      "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: ReplicaSet, name: web}, minReplicas: 25, maxReplicas: 40}");
  const auto drain = [&](int least, int status) {
    support::report_of(support::split("check - --event drain:any --property drain_completes"), status,
                       {.input = fleet(30) + running_on("web", "100m", nodes) + hpa +
                                 guarded("web", fmt::format("minAvailable: {}", least))});
  };
  drain(25, 1);
  drain(24, 0);
}

TEST_CASE("Workloads that are too many for one slice can still be shown to fail", "[scale]") {
  std::string reports = cron_job("report");
  reports.insert(reports.find("template: {") + 11, "metadata: {labels: {app: web}}, ");
  support::report_of(support::split("check - --event drain:any --property drain_completes"), 1,
                     {.input = replicated("web", 40) + reports + guarded("web", "maxUnavailable: 50%")});
}

TEST_CASE("5,000 nodes are not bad input", "[scale]") {
  const support::Json report =
      support::report_of(support::split("check -"), 0, {.input = fleet(5000) + replicated("web", 2)});
  CHECK_THAT(report["how_checked"].dump(), Catch::Contains("5,000 nodes"));
}

}  // namespace kr::kube::testing::bundles
