// The fields and remedies of a finding, from manifests to the report.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "support/program.hpp"

namespace support {
namespace {

std::string node_manifest(const std::string& name, const std::string& taints = "") {
  return fmt::format(R"(---
apiVersion: v1
kind: Node
metadata:
  name: {0}
  labels: {{ kubernetes.io/hostname: {0}, pool: general }}
spec:
  taints: [{1}]
status:
  allocatable: {{ cpu: "2", memory: 4Gi, pods: "10" }}
)",
                     name, taints);
}

// `pod` is on line 8.
std::string job_manifest(const std::string& name, const std::string& pod, const std::string& container = "") {
  return fmt::format(R"(---
apiVersion: batch/v1
kind: Job
metadata: {{ name: {} }}
spec:
  template:
    spec:
      {}
      restartPolicy: Never
      containers: [{{ name: main, image: "example.com/work:1", {} }}]
)",
                     name, pod, container);
}

std::string web_manifest(int replicas, const std::string& pod = "", const std::string& container = "", int tag = 1) {
  return fmt::format(R"(---
apiVersion: apps/v1
kind: Deployment
metadata: {{ name: web }}
spec:
  replicas: {}
  selector: {{ matchLabels: {{ app: web }} }}
  template:
    metadata: {{ labels: {{ app: web }} }}
    spec:
      {}
      containers: [{{ name: main, image: "example.com/web:{}", {} }}]
)",
                     replicas, pod, tag, container);
}

// `amount` is on line 6.
std::string budget_manifest(const std::string& name, const std::string& amount) {
  return fmt::format(R"(---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{ name: {} }}
spec:
  {}
  selector: {{ matchLabels: {{ app: web }} }}
)",
                     name, amount);
}

constexpr const char* kOnePerNode =
    "affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: "
    "[{ topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: web } } }] } }";
constexpr const char* kEvictingTaint = "{ key: dedicated, value: db, effect: NoExecute }";

Json finding_of(const Words& arguments, const std::string& property) {
  return property_in(report_of(Words{"check", "--remedies", "on"} + arguments, 1), property).at("counterexample");
}

// Each remedy as "operation path=value", with its changes joined by "; ".
Words remedies_in(const Json& finding) {
  Words remedies;
  for (const Json& remedy : finding.at("remedies")) {
    Words changes;
    for (const Json& change : remedy.at("changes")) {
      const Json& value = change.at("new_value");
      changes.push_back(fmt::format("{} {}{}", change.at("operation").get<std::string>(),
                                    change.at("path").get<std::string>(),
                                    value.is_null() ? "" : "=" + value.get<std::string>()));
    }
    remedies.push_back(fmt::format("{}", fmt::join(changes, "; ")));
  }
  return remedies;
}

Words values_of(const Json& list, const char* key) {
  Words values;
  for (const Json& item : list) values.push_back(item.at(key));
  return values;
}

Json field_in(const Json& finding, const std::string& path) {
  for (const Json& field : finding.at("fields")) {
    if (field.at("path") == path) return field;
  }
  FAIL("the finding has no field " << path << ": " << finding.at("fields").dump());
  return {};
}

TEST_CASE("Slow: a finding suggests the toleration that works, and not the unpinning that does not", "[findings]") {
  Folder folder;
  const std::string node = folder.write("node.yaml", node_manifest("node-a", kEvictingTaint));
  const std::string job = folder.write("job.yaml", job_manifest("dump", "nodeName: node-a"));
  const Words arguments{node, job, "--kubernetes", "1.18"};
  const Json report = report_of(Words{"check", "--remedies", "on"} + arguments, 1);
  const Json churn = property_in(report, "no_pod_churn");
  const Json& finding = churn.at("counterexample");

  // Without nodeName the churn ends, but only since the pod then never gets a node.
  CHECK(remedies_in(finding).at(0) ==
        "append spec.template.spec.tolerations=[{key: dedicated, value: db, effect: NoExecute}]");
  CHECK_THAT(finding.at("remedies").dump(), !Catch::Contains("nodeName"));
  CHECK(values_of(finding.at("objects"), "name") == Words{"dump", "node-a"});
  CHECK(values_of(churn.at("offenders"), "name") == Words{"dump"});

  const Json taint = field_in(finding, "spec.taints[0]");
  CHECK(taint.at("file") == node);
  CHECK(taint.at("line") == 8);
  CHECK(taint.at("checked") == true);
  const Json pin = field_in(finding, "spec.template.spec.nodeName");
  CHECK(pin.at("value") == "node-a");
  CHECK(pin.at("line") == 8);
  CHECK(pin.at("checked") == false);

  SECTION("with another node, unpinning works") {
    const std::string other = folder.write("other.yaml", node_manifest("node-b"));
    CHECK_THAT(remedies_in(finding_of(arguments + Words{other}, "no_pod_churn")),
               Catch::VectorContains(std::string("remove spec.template.spec.nodeName")));
  }
  SECTION("--remedies off tries nothing, and changes no verdict") {
    const Json plain = report_of(Words{"check", "--remedies", "off"} + arguments, 1);
    const Json untried = property_in(plain, "no_pod_churn").at("counterexample");
    CHECK(untried.at("remedies").empty());
    CHECK(field_in(untried, "spec.taints[0]").at("checked") == false);
    CHECK(untried.at("steps") == finding.at("steps"));
    CHECK(values_of(plain.at("properties"), "verdict") == values_of(report.at("properties"), "verdict"));
    CHECK(plain.at("stats").at("states") == report.at("stats").at("states"));
  }
}

TEST_CASE("a finding for which no remedy works lists fields without blaming them", "[findings]") {
  Folder folder;
  // Either obstacle alone would keep it pending.
  const std::string file = folder.write(
      "all.yaml", job_manifest("train", "nodeSelector: { pool: gpu }", "resources: { requests: { cpu: 64 } }") +
                      node_manifest("node-a"));
  const Outcome outcome = run({"check", file, "--property", "pods_get_scheduled", "--remedies", "on"});
  CHECK(outcome.status == 1);
  CHECK_THAT(
      outcome.out,
      Catch::Contains("May bear on it: spec.template.spec.nodeSelector: {pool: gpu} of Job train (" + file + ":8)"));
  CHECK_THAT(outcome.out, Catch::Contains("No remedy found") && !Catch::Contains("Leads to it") &&
                              !Catch::Contains("Checked remedy"));
}

TEST_CASE("a finding about placement gets the change that lets the pod in", "[findings]") {
  const auto [manifest, remedy] = GENERATE(table<std::string, std::string>({
      {job_manifest("a", "nodeSelector: { pool: general, disk: ssd }"), "remove spec.template.spec.nodeSelector.disk"},
      {job_manifest("a", "", "resources: { limits: { memory: 1Ti } }"),
       "set spec.template.spec.containers[0].resources.requests.memory=4096Mi"},
      {job_manifest("a",
                    "affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: "
                    "{ nodeSelectorTerms: [{ matchExpressions: [{ key: gpu, operator: Exists }] }] } } }"),
       "remove spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"},
      {web_manifest(2, "", "ports: [{ containerPort: 80, hostPort: 80 }]"),
       "remove spec.template.spec.containers[0].ports[0].hostPort"},
      {web_manifest(3, kOnePerNode), "set spec.replicas=1"},
      {web_manifest(1,
                    "topologySpreadConstraints: [{ maxSkew: 1, topologyKey: rack, whenUnsatisfiable: DoNotSchedule, "
                    "labelSelector: { matchLabels: { app: web } } }]"),
       "set spec.template.spec.topologySpreadConstraints[0].whenUnsatisfiable=ScheduleAnyway"},
  }));
  Folder folder;
  const Words arguments{folder.write("app.yaml", manifest), "--nodes",
                        folder.write("nodes.yaml", node_manifest("node-a")), "--property", "pods_get_scheduled"};
  CHECK_THAT(remedies_in(finding_of(arguments, "pods_get_scheduled")), Catch::VectorContains(remedy));
}

TEST_CASE("a finding about room names the workload that takes it", "[findings]") {
  Folder folder;
  const std::string requests = "resources: { requests: { cpu: 1500m } }";
  const std::string file = folder.write(
      "all.yaml", job_manifest("etl", "", requests) + web_manifest(1, "", requests) + node_manifest("node-a"));
  const Json finding = finding_of({file, "--property", "pods_get_scheduled"}, "pods_get_scheduled");
  CHECK(values_of(finding.at("objects"), "name") == Words{"etl", "node-a", "web"});
  CHECK(remedies_in(finding) == Words{"set spec.template.spec.containers[0].resources.requests.cpu=500m"});
  CHECK(field_in(finding, "status.allocatable.cpu").at("name") == "node-a");
}

TEST_CASE("Slow: a finding about a drain points at the budget", "[findings]") {
  Folder folder;
  const Words arguments{folder.write("web.yaml", web_manifest(2)), "--event", "drain:any"};
  SECTION("that allows no eviction") {
    const std::string budget = folder.write("pdb.yaml", budget_manifest("web", "minAvailable: 2"));
    const Outcome outcome = run(Words{"check", budget, "--remedies", "on"} + arguments);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.out,
               Catch::Contains("Leads to it: spec.minAvailable: 2 of PodDisruptionBudget web (" + budget + ":6)") &&
                   Catch::Contains("Checked remedy: in PodDisruptionBudget web, allow one eviction at a time") &&
                   Catch::Contains("set spec.replicas: 3") && !Catch::Contains("AlwaysAllow"));
  }
  SECTION("that overlaps another") {
    const std::string budgets = folder.write(
        "pdb.yaml", budget_manifest("first", "maxUnavailable: 1") + budget_manifest("second", "maxUnavailable: 1"));
    const Json finding = finding_of(arguments + Words{budgets}, "drain_completes");
    CHECK(values_of(finding.at("objects"), "name") == Words{"web", "first", "second"});
    CHECK(remedies_in(finding) == Words{"remove ", "remove "});
  }
}

TEST_CASE("a finding's remedy reaches the file that an event applies", "[findings]") {
  Folder folder;
  const std::string before = folder.write("v1.yaml", web_manifest(2, kOnePerNode));
  const std::string after = folder.write("v2.yaml", web_manifest(2, kOnePerNode, "", 2));
  const std::string nodes = folder.write("nodes.yaml", node_manifest("node-a") + node_manifest("node-b"));
  const Json finding = finding_of({before, nodes, "--event", "apply:" + after}, "replicas_converge");
  const Json changes = finding.at("remedies").at(0).at("changes");
  CHECK(values_of(changes, "file") == Words{before, after});
  CHECK(changes.at(1).at("path") == "spec.strategy.rollingUpdate.maxUnavailable");
}

TEST_CASE("a finding about a stuck CronJob gets a deadline, but not a starting deadline", "[findings]") {
  const Json finding = finding_of({"image-pull-backoff"}, "cronjob_runs_latest_template");
  CHECK_THAT(finding.at("remedies").dump(), Catch::Contains("spec.jobTemplate.spec.activeDeadlineSeconds") &&
                                                Catch::Contains("Replace") && !Catch::Contains("startingDeadline"));
  CHECK(field_in(finding, "spec.jobTemplate.spec.template.spec.containers[0].image").at("checked") == false);
}

TEST_CASE("a finding's remedy changes one item of a List, and not what shares its anchor", "[findings]") {
  Folder folder;
  const std::string list = folder.write("list.yaml", R"(apiVersion: v1
kind: List
items:
  - apiVersion: batch/v1
    kind: Job
    metadata: { name: first, uid: a }
    spec: &shared
      template:
        spec:
          nodeSelector: { "example.com/\e[31m": "on" }
          restartPolicy: Never
          containers: [{ name: main, image: "example.com/work:1" }]
  - { apiVersion: batch/v1, kind: Job, metadata: { name: second, uid: b }, spec: *shared }
)");
  const Words arguments{
      "check",      list, folder.write("node.yaml", node_manifest("node-a")), "--property", "pods_get_scheduled",
      "--remedies", "on"};
  const Json property = property_in(report_of(arguments, 1), "pods_get_scheduled");
  for (const Json& finding : {property.at("counterexample"), property.at("other_counterexamples").at(0)}) {
    const Json change = finding.at("remedies").at(0).at("changes").at(0);
    CHECK(change.at("name") == finding.at("objects").at(0).at("name"));
    CHECK(change.at("value") == "\"on\"");
    CHECK(change.at("line") == 10);
  }
  CHECK_THAT(run(arguments).out, Catch::Contains("Checked remedy") && !Catch::Contains("\x1b"));
}

TEST_CASE("Slow: findings past the allowance of trials say that theirs were not tried", "[findings]") {
  std::string manifests = node_manifest("node-a");
  for (int i = 0; i < 30; ++i) manifests += job_manifest(fmt::format("job-{}", i), "nodeSelector: { a: b, c: d }");
  Folder folder;
  const Json report = report_of(
      {"check", folder.write("all.yaml", manifests), "--property", "pods_get_scheduled", "--remedies", "on"}, 1);
  const Json property = property_in(report, "pods_get_scheduled");
  CHECK(property.at("offenders").size() == 30);
  CHECK(property.at("counterexample").at("remedies").size() == 1);
  const Json last = property.at("other_counterexamples").back();
  CHECK(last.at("remedies").empty());
  CHECK_THAT(last.at("remedies_note").get<std::string>(),
             Catch::Contains("not tried") && Catch::Contains("--workload"));
}

}  // namespace
}  // namespace support
