// The scheduler's filters, drains and disruption budgets.
#include "library/fixture.hpp"

namespace support {
namespace {

std::string term(const std::string& kind, const std::string& key, const std::string& app) {
  return fmt::format(
      "affinity: {{ {}: {{ requiredDuringSchedulingIgnoredDuringExecution: [{{ topologyKey: {}, "
      "labelSelector: {{ matchLabels: {{ app: {} }} }} }}] }} }},",
      kind, key, app);
}

std::string spread(const std::string& more = "") {
  return fmt::format(
      "topologySpreadConstraints: [{{ {} maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, "
      "labelSelector: {{ matchLabels: {{ app: web }} }} }}],",
      more);
}

void schedules(const std::string& manifests, bool all) { verdict_on(manifests, "pods_get_scheduled", "", all ? 0 : 1); }

std::string two_zones() {
  return node_text("a1", "zone: a,") + node_text("a2", "zone: a,") + node_text("b1", "zone: b,");
}

TEST_CASE("anti-affinity allows one pod in a domain, and any number on a node that is in none", "[library]") {
  const std::string apart = term("podAntiAffinity", "zone", "web");
  schedules(two_zones() + AppText{.replicas = 2, .pod = apart}.text(), true);
  schedules(two_zones() + AppText{.replicas = 3, .pod = apart}.text(), false);
  schedules(two_zones() + node_text("c") + AppText{.replicas = 4, .pod = apart}.text(), true);
}

TEST_CASE("ten anti-affine replicas do not fit on three nodes, unless max_replicas leaves them out", "[library]") {
  const AppText app{.replicas = 10, .pod = term("podAntiAffinity", "kubernetes.io/hostname", "web")};
  verdict_on(two_zones() + app.text(), "pods_get_scheduled", "", 1);
  verdict_on(two_zones() + app.text(), "pods_get_scheduled", "--set max_replicas=4", 1);
  verdict_on(two_zones() + app.text(), "pods_get_scheduled", "--set max_replicas=3 --strict", 3);
}

TEST_CASE("anti-affinity also keeps out the pods that it names", "[library]") {
  const AppText loner{.name = "db", .replicas = 1, .pod = term("podAntiAffinity", "kubernetes.io/hostname", "web")};
  const std::string manifests = node_text("a") + loner.text() + AppText{.replicas = 1}.text();
  CHECK(verdict_on(manifests, "pods_get_scheduled", "", 1).at("offenders").size() == 2);
}

TEST_CASE("affinity needs a match, unless the pod is the first of its own group", "[library]") {
  const AppText follower{.pod = term("podAffinity", "zone", "db")};
  schedules(two_zones() + follower.text(), false);
  schedules(two_zones() + follower.text() + AppText{.name = "db", .replicas = 1}.text(), true);
  const AppText together{.pod = term("podAffinity", "zone", "web")};
  schedules(two_zones() + together.text(), true);
  schedules(node_text("a") + together.text(), false);
}

TEST_CASE("a tainted node still forms a domain of a spread, unless its policy honours taints", "[library]") {
  const std::string nodes =
      node_text("a", "zone: a,") + node_text("b", "zone: b,", "taints: [{ key: k, effect: NoSchedule }]");
  schedules(nodes + AppText{.replicas = 1, .pod = spread()}.text(), true);
  schedules(nodes + AppText{.replicas = 2, .pod = spread()}.text(), false);
  schedules(nodes + AppText{.replicas = 2, .pod = spread("nodeTaintsPolicy: Honor,")}.text(), true);
}

TEST_CASE("a spread needs its label, and counts from 0 while there are too few domains", "[library]") {
  schedules(node_text("a") + AppText{.replicas = 1, .pod = spread()}.text(), false);
  schedules(two_zones() + AppText{.replicas = 3, .pod = spread("minDomains: 2,")}.text(), true);
  schedules(two_zones() + AppText{.replicas = 3, .pod = spread("minDomains: 3,")}.text(), false);
}

TEST_CASE("a host port allows one pod on a node, and the kubelet holds a pinned pod to that", "[library]") {
  AppText app{.container = "ports: [{ containerPort: 80, hostPort: 80 }],"};
  schedules(node_text("a") + node_text("b") + app.text(), true);
  schedules(node_text("a") + app.text(), false);
  app.pod = "nodeName: a,";
  verdict_on(node_text("a") + app.text(), "no_pod_churn", "", 1);
}

TEST_CASE("the scheduler learns where a pod is after a lost reply or a restart", "[library]") {
  const AppText app{.kind = "StatefulSet", .pod = term("podAntiAffinity", "kubernetes.io/hostname", "web")};
  const std::string fault = GENERATE("api-error=1", "controller-restart=1");
  verdict_on(app.text(), "replicas_converge", "--fault " + fault, 0);
}

TEST_CASE("a Job's finished pod keeps a budget from being computed, until something clears it away", "[library]") {
  const auto with_job = [](const std::string& spec) {
    return AppText{.replicas = 1}.text() + budget_text("maxUnavailable: 1") +
           fmt::format(R"(---
apiVersion: batch/v1
kind: Job
metadata: {{ name: migrate }}
spec: {{ {} template: {{ metadata: {{ labels: {{ app: web }} }}, spec: {{ restartPolicy: Never, containers: [{{ name: c, image: m }}] }} }} }}
)",
                       spec);
  };
  verdict_on(with_job(""), "drain_completes", "--event drain:any", 1);
  verdict_on(with_job("ttlSecondsAfterFinished: 60,"), "drain_completes", "--event drain:any", 0);
}

TEST_CASE("a drain ends just if its budget leaves room", "[library]") {
  const auto [limit, status] = GENERATE(table<std::string, int>({{"minAvailable: 1", 0},
                                                                 {"minAvailable: 2", 1},
                                                                 {"minAvailable: 50%", 0},
                                                                 {"minAvailable: 51%", 1},
                                                                 {"maxUnavailable: 0", 1},
                                                                 {"maxUnavailable: 1%", 0}}));
  verdict_on(AppText{}.text() + budget_text(limit), "drain_completes", "--event drain:any", status);
}

TEST_CASE("a drain says why it is stuck", "[library]") {
  const std::string app = AppText{}.text();
  const auto reason = [](const std::string& manifests, const std::string& options) {
    return outcome_of(verdict_on(manifests, "drain_completes", "--event drain:any " + options, 1));
  };
  CHECK_THAT(reason(app + budget_text("maxUnavailable: 1") + budget_text("maxUnavailable: 1", "other"), ""),
             Catch::Contains("two budgets"));
  CHECK_THAT(reason(app + budget_text("maxUnavailable: 1"), "--nodes 1"), Catch::Contains("budget refuses"));
  CHECK_THAT(reason(app, "--start empty --set drain_delay=3s"), Catch::Contains("after the drain had listed"));
  verdict_on(app, "drain_completes", "--event drain:any --start empty --set drain_delay=3001ms", 0);
}

TEST_CASE("a drain leaves daemon pods, and AlwaysAllow lets it take pods that are not Ready", "[library]") {
  verdict_on(AppText{.kind = "DaemonSet"}.text() + budget_text("minAvailable: 9"), "drain_completes",
             "--event drain:any", 0);
  const std::string unready = "--event drain:any --set unready_images=app:1";
  verdict_on(AppText{}.text() + budget_text("maxUnavailable: 1"), "drain_completes", unready, 1);
  verdict_on(AppText{}.text() + budget_text("maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow"),
             "drain_completes", unready, 0);
}

TEST_CASE("an eviction overdraws a budget only on a status that is out of date", "[library]") {
  const std::string manifests = AppText{}.text() + budget_text("maxUnavailable: 1");
  CHECK_FALSE(verdict_on(manifests, "disruption_budget_respected", "--event drain:any", 0).at("vacuous"));
  verdict_on(manifests, "disruption_budget_respected", "--event drain:any --fault container-crash=1", 1);
}

TEST_CASE("the autoscaler drains within a budget, and leaves a node that one protects", "[library]") {
  const std::string app = AppText{}.text();
  CHECK(report_of({"check", "-", "--autoscaler", "1.34"}, 0, {.input = app + budget_text("maxUnavailable: 1")})
            .at("verdict") == "holds");
  Folder folder;
  const std::string model = folder.write("own.kr", R"(import "kubernetes"
reachable takes_a_ready_pod { exists n: Node, p: Pod { p in autoscaler.evicted[n] && pod[p].phase == Running } }
)");
  const std::string one = AppText{.replicas = 1}.text();
  verdict_on(one + budget_text("maxUnavailable: 1"), "takes_a_ready_pod", model + " --autoscaler 1.34", 0);
  verdict_on(one + budget_text("maxUnavailable: 0"), "takes_a_ready_pod", model + " --autoscaler 1.34", 1);
}

}  // namespace
}  // namespace support
