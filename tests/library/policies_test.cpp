// The HPA, scores, preemption, the descheduler and Karpenter.
#include <set>

#include "library/fixture.hpp"

namespace support {
namespace {

using Catch::Contains;

std::string asking_for(const std::string& cpu) { return "resources: { requests: { cpu: " + cpu + " } },"; }

std::string hpa_text(const std::string& spec, const std::string& target = "web") {
  return fmt::format(R"(---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{ name: h }}
spec: {{ {}, scaleTargetRef: {{ apiVersion: apps/v1, kind: Deployment, name: {} }} }}
)",
                     spec, target);
}

std::string policy_text(const std::string& plugin, const std::string& arguments = "", const std::string& evictor = "") {
  return fmt::format(R"(---
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - pluginConfig: [{{ name: {0}, args: {{ {1} }} }}, {{ name: DefaultEvictor, args: {{ {2} }} }}]
    plugins: {{ balance: {{ enabled: [{0}] }} }}
)",
                     plugin, arguments, evictor);
}

std::string pool_text(const std::string& requirements = "", const std::string& more = "") {
  return fmt::format(R"(---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {{ name: pool }}
spec: {{ {} template: {{ spec: {{ requirements: [{}] }} }} }}
)",
                     more, requirements);
}

Json report_on(const std::string& manifests, const std::string& options, int status) {
  INFO(manifests << options);
  return report_of(Words{"check", "-"} + split(options), status, {.input = manifests});
}

TEST_CASE("an app with an HPA is checked at every count in its range", "[library]") {
  const std::string app = node_text("a") + AppText{.replicas = 1, .container = asking_for("1")}.text();
  verdict_on(app + hpa_text("maxReplicas: 2"), "pods_get_scheduled", "", 0);
  verdict_on(app + hpa_text("maxReplicas: 30"), "pods_get_scheduled", "", 1);
  verdict_on(app + hpa_text("maxReplicas: 3"), "pods_get_scheduled", "--set load_changes=0", 0);
  verdict_on(app + hpa_text("minReplicas: 3, maxReplicas: 3"), "pods_get_scheduled", "--set load_changes=0", 1);
  verdict_on(app + hpa_text("maxReplicas: 3, behavior: { scaleUp: { selectPolicy: Disabled } }"), "pods_get_scheduled",
             "", 0);
}

TEST_CASE("an HPA cannot scale by the utilization of pods that request no CPU", "[library]") {
  const Json report = report_on(AppText{}.text() + hpa_text("maxReplicas: 3"), "", 0);
  CHECK_THAT(report.at("warnings").dump(), Contains("requests no CPU"));
  CHECK(property_in(report, "replica_count_settles").at("vacuous") == true);
}

TEST_CASE("two HPAs on one target only keep to their ranges, and vie if those do not meet", "[library]") {
  const auto with_two = [](const std::string& first, const std::string& second) {
    std::string rival = hpa_text(second);
    rival.replace(rival.find("name: h"), std::string("name: h").size(), "name: night");
    return AppText{.container = asking_for("100m")}.text() + hpa_text(first) + rival;
  };
  verdict_on(with_two("maxReplicas: 2", "minReplicas: 3, maxReplicas: 4"), "replica_count_settles", "", 1);
  const std::string overlapping = with_two("maxReplicas: 9", "minReplicas: 3, maxReplicas: 4");
  CHECK(verdict_on(overlapping, "replica_count_settles", "", 0).at("vacuous") == false);
  verdict_on(overlapping, "replica_count_settles", "--kubernetes 1.25", 3);
}

TEST_CASE("healthy bundles with an HPA or a NodePool pass by default", "[library]") {
  const std::string app = AppText{.container = asking_for("100m")}.text();
  const Json scaled =
      report_on(app + hpa_text("minReplicas: 2, maxReplicas: 10") + budget_text("maxUnavailable: 1"), "", 0);
  CHECK(property_in(scaled, "replica_count_settles").at("vacuous") == false);
  CHECK(property_in(report_on(app + pool_text(), "", 0), "node_count_settles").at("vacuous") == false);
}

TEST_CASE("a drain overdraws a budget only if an HPA scales before the budget's status follows", "[library]") {
  const std::string manifests = AppText{.container = asking_for("100m")}.text() +
                                hpa_text("minReplicas: 2, maxReplicas: 10") + budget_text("maxUnavailable: 1");
  report_on(manifests, "--event drain:any --set load_changes=0", 0);
  const Json report = report_on(manifests, "--event drain:any", 1);
  for (const Json& property : report.at("properties"))
    CHECK((property.at("verdict") == "violated") == (property.at("name") == "disruption_budget_respected"));
  CHECK(times_taken(property_in(report, "disruption_budget_respected"), "scale_up") == 1);
}

TEST_CASE("an apply clears replicas only if the last manifest had them", "[library]") {
  Folder folder;
  const auto without_replicas = [](const std::string& image) {
    std::string text = AppText{.image = image, .container = asking_for("100m")}.text();
    return text.erase(text.find("replicas: 2,"), std::string("replicas: 2,").size());
  };
  const std::string hpa = hpa_text("minReplicas: 2, maxReplicas: 2");
  const std::string options = "--event apply:" + folder.write("new.yaml", without_replicas("app:2"));
  verdict_on(AppText{.container = asking_for("100m")}.text() + hpa, "hpa_minimum_respected", options, 1);
  verdict_on(without_replicas("app:1") + hpa, "hpa_minimum_respected", options, 0);
  verdict_on(without_replicas("app:1") + hpa, "hpa_minimum_respected", "--event scale:deploy/web=1", 1);
}

TEST_CASE("scores keep a scheduler from a choice that the filters allow", "[library]") {
  const std::string nodes = node_text("a", "disk: ssd,") + node_text("b");
  const std::string picky =
      AppText{.name = "db", .replicas = 1, .pod = "nodeSelector: { disk: ssd },", .container = asking_for("2")}.text();
  const auto preferring = [&](const std::string& relation) {
    const std::string affinity = fmt::format(
        "affinity: {{ nodeAffinity: {{ preferredDuringSchedulingIgnoredDuringExecution: [{{ weight: 1, preference: "
        "{{ matchExpressions: [{{ key: disk, operator: {} }}] }} }}] }} }},",
        relation);
    return nodes + picky + AppText{.replicas = 1, .pod = affinity, .container = asking_for("1")}.text();
  };
  verdict_on(preferring("DoesNotExist"), "pods_get_scheduled", "", 1);
  verdict_on(preferring("DoesNotExist"), "pods_get_scheduled", "--set scheduler_scores=true", 0);
  verdict_on(preferring("Exists"), "pods_get_scheduled", "--set scheduler_scores=true", 1);
}

TEST_CASE("a pod of higher priority gets the room, unless its class never preempts", "[library]") {
  const auto offenders = [](const std::string& policy, const std::string& options) {
    const std::string manifests =
        fmt::format(
            "{{ apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {{ name: gold }}, value: 9, "
            "preemptionPolicy: {} }}\n",
            policy) +
        node_text("a") + AppText{.replicas = 1, .container = asking_for("2")}.text() +
        AppText{.name = "db", .replicas = 1, .pod = "priorityClassName: gold,", .container = asking_for("2")}.text();
    const Json property = verdict_on(manifests, "pods_get_scheduled", options, 1);
    std::set<std::string> names;
    for (const Json& offender : property.at("offenders")) names.insert(offender.at("name").get<std::string>());
    return names;
  };
  const std::string options = GENERATE("--reduce on", "--reduce off");
  CHECK(offenders("PreemptLowerPriority", options) == std::set<std::string>{"web"});
  CHECK(offenders("Never", options) == std::set<std::string>{"db", "web"});
}

TEST_CASE("the descheduler spares what its filters and budgets protect", "[library]") {
  const std::string thresholds = "thresholds: { cpu: 25 }, targetThresholds: { cpu: 70 }";
  const auto evicts = [&](const std::string& more, const std::string& pod, bool for_ever) {
    const AppText app{.replicas = 1, .pod = pod, .container = asking_for("1500m")};
    verdict_on(node_text("a") + node_text("b") + app.text() + more, "evictions_stop", "", for_ever ? 1 : 0);
  };
  const std::string policy = policy_text("LowNodeUtilization", thresholds);
  const std::string scratch = "volumes: [{ name: v, emptyDir: {} }],";
  evicts(policy, "", true);
  evicts(policy + budget_text("minAvailable: 1"), "", false);
  evicts(policy, "priorityClassName: system-cluster-critical,", false);
  evicts(policy, scratch, false);
  evicts(policy_text("LowNodeUtilization", thresholds, "evictLocalStoragePods: true"), scratch, true);
  evicts(policy_text("LowNodeUtilization", thresholds + ", evictableNamespaces: { exclude: [default] }"), "", false);
}

TEST_CASE("Karpenter launches only what its pool allows", "[library]") {
  const auto launches = [](const std::string& requirements, const std::string& selector, bool does) {
    const AppText app{.replicas = 1, .pod = "nodeSelector: { " + selector + " },", .container = asking_for("3")};
    verdict_on(node_text("a") + app.text() + pool_text(requirements), "pods_get_scheduled", "", does ? 0 : 1);
  };
  launches("", "", true);
  launches("", "topology.kubernetes.io/zone: z", true);
  launches("", "team: x", false);
  launches("{ key: team, operator: In, values: [x, z] }", "team: z", true);
  launches("{ key: kubernetes.io/arch, operator: In, values: [arm64] }", "kubernetes.io/arch: amd64", false);
  launches(R"({ key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["3"] })", "", false);
}

TEST_CASE("what these controllers leave out is listed with its line, and fails --strict", "[library]") {
  const auto [extra, remark, status] = GENERATE(table<std::string, std::string, int>(
      {{hpa_text("maxReplicas: 2", "wbe"), "<stdin>:17: HorizontalPodAutoscaler h: its target, Deployment wbe, is not",
        0},
       {hpa_text("maxReplicas: 2, metrics: [{ type: External, external: { metric: { name: m }, "
                 "target: { type: Value, value: 1 } } }]"),
        "the External metric is not modelled", 0},
       {policy_text("PodLifeTime"), "<stdin>:18: DeschedulerPolicy: the plugin PodLifeTime is not modelled", 3},
       {policy_text("LowNodeUtilization", "useDeviationThresholds: true"), "not modelled with useDeviationThresholds",
        3},
       {pool_text("", "replicas: 2,"), "spec.replicas is not modelled", 3}}));
  const std::string manifests = node_text("a") + AppText{.replicas = 1}.text() + extra;
  CHECK_THAT(report_on(manifests, "--property pods_get_scheduled", status).at("ignored").dump(), Contains(remark));
  CHECK_THAT(refusal_of({"check", "-", "--strict"}, {.input = manifests}), Contains(remark));
}

}  // namespace
}  // namespace support
