// Apps and budgets.
#include "app_fixture.hpp"
#include "base/units.hpp"

namespace kr::kube::testing {
namespace {

std::string amount_text(const View& amount) {
  return std::to_string(amount["value"].number()) + (amount["percent"].flag() ? "%" : "");
}

std::string without_selector(const std::string& version, const std::string& kind) {
  return object(version, kind, "a", "spec: {template: {metadata: {labels: {app: a}}, " + pod_spec("") + "}}");
}

}  // namespace

TEST_CASE("Each kind of app has one template, and its pods their real controller", "[kube]") {
  const Subject subject = load_text(
      app_manifest("Deployment", "web", "replicas: 2,") + app_manifest("ReplicaSet", "set") +
      without_selector("v1", "ReplicationController") + app_manifest("StatefulSet", "db") +
      app_manifest("StatefulSet", "cache", "podManagementPolicy: Parallel,") + app_manifest("DaemonSet", "logs"));
  const View apps = input(subject, "apps");
  CHECK(apps.column<std::string>("kind") ==
        Strings{"Deployment", "ReplicaSet", "ReplicaSet", "StatefulSet", "StatefulSet", "DaemonSet"});
  CHECK(apps.column<std::int64_t>("replicas") == Numbers{2, 1, 1, 1, 1, 0});
  CHECK(apps.column<std::int64_t>("template") == Numbers{0, 1, 2, 3, 4, 5});
  CHECK(apps.column<bool>("ordered") == std::vector{false, false, false, true, false, false});
  const View workloads = input(subject, "workloads");
  CHECK(workloads.column<std::string>("owner_kind") ==
        Strings{"ReplicaSet", "ReplicaSet", "ReplicationController", "StatefulSet", "StatefulSet", "DaemonSet"});
  CHECK(workloads[0]["template"]["starting_replicas"].number() == 2);
  CHECK(workloads[3]["labels"].column<std::string>("key") == Strings{"app", "controller-revision-hash"});
  CHECK(workloads[5]["tolerations"].column<std::int64_t>("period") == Numbers(6, kUnbounded));
  CHECK(subject.ignored.empty());
}

TEST_CASE("A strategy has the defaults of its kind and API version", "[kube]") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {app_manifest("Deployment", "a"), "RollingUpdate 25% 25% 0"},
      {app_manifest("Deployment", "a", "strategy: {rollingUpdate: {maxSurge: 0}},"), "RollingUpdate 0 25% 0"},
      {app_manifest("Deployment", "a", "strategy: {type: Recreate},"), "Recreate 0 0 0"},
      {app_manifest("Deployment", "a", "paused: true,"), "OnDelete 25% 25% 0"},
      {app_manifest("ReplicaSet", "a"), "OnDelete 0 0 0"},
      {app_manifest("StatefulSet", "a", "updateStrategy: {rollingUpdate: {partition: 1}},"), "RollingUpdate 0 1 1"},
      {app_manifest("DaemonSet", "a"), "RollingUpdate 0 1 0"},
      {app_manifest("DaemonSet", "a", "updateStrategy: {rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}},"),
       "RollingUpdate 10% 0 0"},
      {without_selector("extensions/v1beta1", "Deployment"), "RollingUpdate 1 1 0"},
      {without_selector("extensions/v1beta1", "DaemonSet"), "OnDelete 0 0 0"},
      {without_selector("apps/v1beta1", "Deployment"), "RollingUpdate 25% 25% 0"},
      {without_selector("apps/v1beta1", "StatefulSet"), "OnDelete 0 0 0"},
  }));
  CAPTURE(text);
  const Subject subject = load_text(text);
  const View rollout = input(subject, "workloads")[0]["template"];
  CHECK(fmt::format("{} {} {} {}", rollout["strategy"].text(), amount_text(rollout["max_surge"]),
                    amount_text(rollout["max_unavailable"]), rollout["partition"].number()) == expected);
  CHECK(mentions(subject.warnings, "since 1.16") == (text.find("beta") != std::string::npos));
}

TEST_CASE("An app or budget that the API server would reject is refused", "[kube]") {
  const auto rolling = [](const std::string& fields) {
    return app_manifest("Deployment", "a", "strategy: {rollingUpdate: {" + fields + "}},");
  };
  const auto [text, complaint] = GENERATE_COPY(table<std::string, std::string>({
      {without_selector("apps/v1", "Deployment"), "spec.selector is required"},
      {without_selector("apps/v1beta2", "Deployment"), "spec.selector is required"},
      {object("apps/v1", "Deployment", "a",
              "spec: {selector: {matchLabels: {a: b}}, template: {" + pod_spec("") + "}}"),
       "does not match"},
      {object("apps/v1", "Deployment", "a", "spec: {selector: {}, template: {" + pod_spec("") + "}}"),
       "must not be empty"},
      {app_manifest("Deployment", "a", "", "restartPolicy: Never,"), "must be Always in a Deployment"},
      {app_manifest("Deployment", "a", "replicas: '2',"), "must be a whole number"},
      {app_manifest("Deployment", "a", "strategy: {type: Recreate, rollingUpdate: {}},"),
       "needs the type RollingUpdate"},
      {rolling("maxSurge: 0%, maxUnavailable: 0"), "must not be 0 when maxSurge is 0"},
      {rolling("maxUnavailable: 101%"), "more than 100%"},
      {rolling("maxSurge: 2.5%"), "not a valid count or percentage"},
      {app_manifest("DaemonSet", "a", "updateStrategy: {rollingUpdate: {maxSurge: 1}},"), "unless maxUnavailable is 0"},
      {budget_manifest("b", "minAvailable: 1, maxUnavailable: 1,"), "together with minAvailable"},
      {budget_manifest("b", "", "{app: a}"), "unknown key 'spec.selector.app'"},
      {budget_manifest("b", "", "{matchExpressions: [{key: a, operator: Gt, values: ['1']}]}"), "cannot be 'Gt'"},
  }));
  const Diagnostic error = text_refusal(text);
  CHECK_THAT(error.message, Catch::Contains(complaint));
  CHECK(error.span.line == 2);
}

TEST_CASE("What matters in an app and is not modelled gets one line", "[kube]") {
  const auto [text, remark] = GENERATE(table<std::string, std::string>({
      {app_manifest("StatefulSet", "a" + owned_by("Database", "d")), "its owner, Database d"},
      {app_manifest("ReplicaSet", "a") + pod("p, labels: {app: a}"), "ReplicaSet a would adopt it"},
      {app_manifest("StatefulSet", "a") +
           budget_manifest("b", "", "{matchLabels: {apps.kubernetes.io/pod-index: '0'}}"),
       "pod-index"},
  }));
  const Subject subject = load_text(text);
  REQUIRE(subject.ignored.size() == 1);
  CHECK_THAT(subject.ignored.front(), Catch::Contains(remark));
}

TEST_CASE("A DaemonSet that would preempt the rest has its room set aside, once", "[kube]") {
  const auto cpu_of_node_and_pod = [](const std::string& fields, const std::string& cpu) {
    const Subject subject = load_text(node("n") + daemon_set("logs", fields + requesting("cpu: " + cpu)) + job("j"));
    return Numbers{input(subject, "nodes")[0]["daemon_requests"][0].number(),
                   input(subject, "workloads")[0]["requests"][0].number()};
  };
  CHECK(cpu_of_node_and_pod("priority: 1, priorityClassName: high,", "1") == Numbers{1000, 0});
  CHECK(cpu_of_node_and_pod("", "1") == Numbers{0, 1000});
  CHECK(cpu_of_node_and_pod("priority: 1, priorityClassName: high,", "3") == Numbers{0, 3000});

  Folder folder;
  const Subject apart =
      load_text(daemon_set("logs", requesting("cpu: 3")), {.nodes = folder.write("nodes.yaml", node("n"))});
  CHECK(input(apart, "workloads")[0]["requests"][0].number() == 3000);
}

TEST_CASE("A budget matches workloads of its own namespace", "[kube]") {
  const std::string apps = app_manifest("Deployment", "a") + app_manifest("Deployment", "b") +
                           app_manifest("Deployment", "a, namespace: other");
  const auto [budget, matched] = GENERATE(table<std::string, Numbers>({
      {budget_manifest("x", "", "{matchLabels: {app: a}}"), {0}},
      {budget_manifest("x", "", "{matchExpressions: [{key: app, operator: NotIn, values: [a]}]}"), {1}},
      {budget_manifest("x", ""), {0, 1}},
      {budget_manifest("x", "", "{}", "policy/v1beta1"), Numbers{}},
      {budget_manifest("x", "", "null"), Numbers{}},
  }));
  const Subject subject = load_text(apps + budget);
  CHECK(members(input(subject, "budgets")[0]["matches"]) == matched);
  CHECK(mentions(subject.warnings, "input.yaml:8: PodDisruptionBudget x: its selector matches no pod") ==
        matched.empty());
}

TEST_CASE("A budget's policy and API version depend on the release", "[kube]") {
  const std::string text = app_manifest("Deployment", "a") +
                           budget_manifest("x", "minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow,",
                                           "{matchLabels: {app: a}}", "policy/v1beta1");
  const Subject recent = load_text(text);
  CHECK(amount_text(input(recent, "budgets")[0]["min_available"]) == "50%");
  CHECK(input(recent, "budgets")[0]["max_unavailable"].is_none());
  CHECK(input(recent, "budgets")[0]["always_allows_unready"].flag());
  CHECK(mentions(recent.warnings, "has not served policy/v1beta1 since 1.25"));
  const Subject old = load_text(text, {.kubernetes = "1.24"});
  CHECK_FALSE(input(old, "budgets")[0]["always_allows_unready"].flag());
  CHECK(old.warnings.empty());
}

TEST_CASE("Images can be made never to become Ready", "[kube]") {
  const Subject subject = load_text(scenario("set: {unready_images: ['web:2']}") + pod("a", with_image("web:1")) +
                                    pod("b", with_image("web:2")));
  CHECK(input(subject, "workloads").column<bool>("never_ready") == std::vector{false, true});
}

}  // namespace kr::kube::testing
