// The Kubernetes library, driven by manifests from end to end.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "support/program.hpp"

namespace support {
namespace {

using Catch::Contains;

constexpr const char* kAutoscaler = SOURCE_ROOT "/tests/library/autoscaler.yaml";
constexpr const char* kJob = SOURCE_ROOT "/tests/library/job.yaml";
constexpr const char* kMilestones = SOURCE_ROOT "/tests/library/milestones.kr";
constexpr const char* kSafety = "no_pod_on_deleted_node";

// The sentences of a property's trace, one to a line.
std::string story_of(const Json& report, const std::string& property) {
  std::string story;
  for (const Json& step : steps_of(property_in(report, property)))
    story += fmt::format("{} {}\n", step.at("actor").get<std::string>(), step.at("text").get<std::string>());
  return story;
}

std::string node(const std::string& name, const std::string& spec) {
  return fmt::format(R"(---
apiVersion: v1
kind: Node
metadata: {{ name: {}, labels: {{ group: workers }} }}
spec: {{ {} }}
status: {{ allocatable: {{ cpu: "4", memory: 16Gi, pods: "110" }} }}
)",
                     name, spec);
}

TEST_CASE("the autoscaler's sleep is safe exactly when it exceeds the sum of the lags", "[library]") {
  const auto [lags, sum_ms] = GENERATE(
      table<std::string, int>({{"", 4000},
                               {"--set scheduler_lag=3s --set bind_latency=500ms --set autoscaler_lag=2s", 5500},
                               {"--set scheduler_lag=0s --set autoscaler_lag=0s", 2000}}));
  for (const int margin : {0, 1}) {
    const Words arguments = split(
        fmt::format("check scale-down-race --variant taint-sleep-recheck {} --set delay={}ms", lags, sum_ms + margin));
    const Json report = report_of(arguments, margin > 0 ? 0 : 1);
    CHECK(property_in(report, kSafety).at("verdict") == (margin > 0 ? "holds" : "violated"));
    CHECK(property_in(report, kSafety).at("vacuous") == false);
    CHECK(property_in(report, "can_scale_down").at("verdict") == "holds");
  }
}

TEST_CASE("a current autoscaler and an ordinary Job pass", "[library]") {
  const Json defaults = report_of({"check", kAutoscaler, kJob}, 0);
  CHECK(property_in(defaults, kSafety).at("vacuous") == false);
  CHECK(property_in(defaults, kSafety).at("certified") == true);
  CHECK_THAT(defaults.at("assumptions").dump(), Contains("cluster autoscaler 1.32") && Contains("scheduler_lag=1s"));

  const Json asked = report_of({"check", kAutoscaler, kJob, "--property", "can_scale_down"}, 0);
  CHECK_THAT(story_of(asked, "can_scale_down"), Contains("autoscaler deletes node-"));
}

TEST_CASE("autoscaler 1.18 races, and the report names the Job's file and line", "[library]") {
  const Words arguments{"check", kAutoscaler, kJob, "--autoscaler", "1.18", "--property", kSafety};
  const Json report = report_of(arguments, 1);
  CHECK_THAT(story_of(report, kSafety), Contains("scheduler binds report-0") && Contains("autoscaler deletes node-"));
  const Json objects = property_in(report, kSafety).at("counterexample").at("objects");
  REQUIRE(objects.size() == 1);
  CHECK(objects[0].at("kind") == "Job");
  CHECK(objects[0].at("name") == "report");
  CHECK(objects[0].at("file") == kJob);
  CHECK(objects[0].at("line") == 2);
  CHECK_THAT(run(arguments).out, Contains("job.yaml:2"));
}

TEST_CASE("manifests can come from standard input", "[library]") {
  const Json report = report_of({"check", "-", "--autoscaler", "1.18"}, 1, {.input = read_file(kJob)});
  CHECK(property_in(report, kSafety).at("counterexample").at("objects").at(0).at("file") == "<stdin>");
}

TEST_CASE("ignored input is listed, and refused under --strict", "[library]") {
  const Setup setup{.input = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: front}}"};
  const Words arguments{"check", kJob, "-", "--autoscaler", "1.18"};
  CHECK_THAT(report_of(arguments, 1, setup).at("ignored").dump(), Contains("front"));
  CHECK_THAT(refusal_of(arguments + Words{"--strict"}, setup), Contains("front"));
}

TEST_CASE("the autoscaler drains a node only if its pod has somewhere to go", "[library]") {
  const Words arguments{"check", kAutoscaler, kJob, kMilestones, "-", "--property", "never_finishes_a_drain"};
  const Setup two_nodes{.input = node("a", "") + node("b", "")};
  const Json roomy = report_of(arguments + Words{"--autoscaler", "1.27"}, 1, two_nodes);
  CHECK_THAT(story_of(roomy, "never_finishes_a_drain"), Contains("autoscaler evicts report-0"));

  // From 1.28 it would rather remove the empty node.
  report_of(arguments, 0, two_nodes);

  const Json alone = report_of(arguments + Words{"--autoscaler", "1.27"}, 0, {.input = node("a", "")});
  CHECK(property_in(alone, "never_finishes_a_drain").at("verdict") == "holds");
}

TEST_CASE("the autoscaler adds a node only for a pod that fits nowhere", "[library]") {
  const Words arguments{"check", kAutoscaler, kJob, kMilestones, "-", "--property", "runs_on_a_new_node"};
  const Json cordoned = report_of(arguments, 0, {.input = node("a", "unschedulable: true")});
  CHECK_THAT(story_of(cordoned, "runs_on_a_new_node"), Contains("autoscaler asks the cloud for new-node-1"));

  const Json open = report_of(arguments, 1, {.input = node("a", "")});
  CHECK(property_in(open, "runs_on_a_new_node").at("verdict") == "violated");
}

}  // namespace
}  // namespace support
