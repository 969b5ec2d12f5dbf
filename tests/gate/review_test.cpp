#include <catch2/catch.hpp>
#include <set>

#include "gate/designs.hpp"

using Catch::Contains;
using namespace support;
using namespace designs;

TEST_CASE("A review that passes is short, and has no jargon", "[gate]") {
  const Outcome outcome = run({"review", gate_case("base.yaml")});
  CHECK(outcome.status == 0);
  CHECK(std::ranges::count(outcome.out, '\n') <= 5);
  CHECK_THAT(outcome.out, !Contains("vacuous") && !Contains("fair") && !Contains("_lag"));
}

TEST_CASE("A review tells a cause once, with its consequence first and its timeline last", "[gate]") {
  const std::string text = run({"review", gate_case("rwo-rolling.yaml")}).out;
  CHECK(text.starts_with("The rollout of web"));
  CHECK(text.find("Checked remedy") < text.find("VIOLATED"));
  CHECK_THAT(text, Contains("for the same cause") && Contains("1 finding"));
}

TEST_CASE("Advice fails a review only on request", "[gate]") {
  const Words review{"review", gate_case("single-no-pdb.yaml")};
  CHECK(report_of(review, 0).at("findings").at(0).at("advice") == true);
  report_of(review + split("--fail-on advice"), 1);
}

TEST_CASE("A review of a dump has a verdict for each node", "[gate]") {
  std::string dump =
      replaced(web("replicas: 1,"), "{name: web}", "{name: web, uid: d}") +
      object("policy/v1", "PodDisruptionBudget", "web", "spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}");
  dump += object("apps/v1", "ReplicaSet",
                 "web-1, uid: r, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: d, "
                 "controller: true}]",
                 "spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, "
                 "spec: {containers: [{name: c, image: c}]}}}");
  dump += object("v1", "Pod",
                 "web-1-x, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, "
                 "uid: r, controller: true}]",
                 "spec: {nodeName: b, containers: [{name: c, image: c}]}\n"
                 "status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}");
  for (const char* name : {"a", "b"})
    dump += object("v1", "Node", name, "status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}");
  Folder folder;
  const Json nodes = report_of({"review", folder.write("dump.yaml", dump)}, 1).at("nodes");
  REQUIRE(nodes.size() == 2);
  CHECK(nodes[0].at("drain") == "safe");
  CHECK(nodes[1].at("drain") == "blocked");
}

TEST_CASE("A quota that a CronJob fills now and then keeps no pod out for ever", "[gate]") {
  Folder folder;
  const std::string bundle =
      web("strategy: {type: Recreate},") + object("v1", "ResourceQuota", "q", "spec: {hard: {pods: 2}}") +
      object("batch/v1", "CronJob", "j",
             "spec: {schedule: '0 * * * *', concurrencyPolicy: Forbid, jobTemplate: {spec: {template: {spec: "
             "{restartPolicy: Never, containers: [{name: c, image: c}]}}}}}");
  report_of({"check", folder.write("a.yaml", bundle)}, 0);
}

TEST_CASE("Every trace of a review replays", "[gate]") {
  Folder folder;
  REQUIRE(run({"review", gate_case("two-no-pdb.yaml"), "--verbose", "--trace-dir", folder.path()}).status == 1);
  std::set<std::string> properties;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
    if (!entry.is_regular_file()) continue;
    const Json trace = Json::parse(read_file(entry.path()));
    if (trace.at("role") != "counterexample") continue;
    properties.insert(trace.at("property").get<std::string>());
    CHECK(run({"replay", entry.path()}).status == 1);
  }
  CHECK(properties.contains("services_stay_available"));
  CHECK(properties.contains("requests_reach_live_pods"));
}

TEST_CASE("A chart or an overlay is never read without its program", "[gate]") {
  Folder folder;
  const Setup no_programs{.environment = {{"PATH", folder.path()}}};
  std::filesystem::create_directory(folder.path("chart"));
  folder.write("chart/Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}");
  CHECK_THAT(refusal_of({"review", folder.path("chart")}, no_programs), Contains("helm template"));
  CHECK_THAT(refusal_of({"review", gate_case("kustomize-inline")}, no_programs), Contains("kustomize build"));
  CHECK_THAT(refusal_of({"review", gate_case("")}, no_programs), Contains("kustomize-inline"));
}
