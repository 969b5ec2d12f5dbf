// NodePools, HPAs, priorities and descheduler policies, on inputs that invite a false finding or a silent pass.
#include "library/fixture.hpp"

namespace support {
namespace {

using Catch::Contains;

constexpr const char* kLasting = "expireAfter: Never,";

std::string karpenter_pool(const std::string& requirement = "", const std::string& more = "") {
  return fmt::format(R"(---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {{ name: pool }}
spec: {{ template: {{ spec: {{ {} requirements: [{}] }} }} }}
)",
                     more, requirement);
}

std::string instance_requirement(const std::string& trait, const std::string& relation, const std::string& values) {
  return fmt::format("{{ key: karpenter.k8s.aws/instance-{}, operator: {}, values: [{}] }}", trait, relation, values);
}

std::string app_requesting(const std::string& requests, int replicas = 1, const std::string& pod = "") {
  return AppText{.replicas = replicas, .pod = pod, .container = "resources: { requests: { " + requests + " } },"}
      .text();
}

Json checked(const std::string& manifests, const std::string& options, int status) {
  INFO(manifests << options);
  return report_of(Words{"check", "-", "--remedies", "off"} + split(options), status, {.input = manifests});
}

std::string strict_refusal(const std::string& manifests) {
  return refusal_of({"check", "-", "--strict"}, {.input = manifests});
}

TEST_CASE("Karpenter replaces a node that a drain has emptied", "[library]") {
  const std::string event = GENERATE("--event drain:any", "--event drain:each");
  checked(AppText{.replicas = 1}.text() + karpenter_pool("", kLasting), event, 0);
}

TEST_CASE("pods that keep apart settle under Karpenter", "[library]") {
  const std::string key = GENERATE("kubernetes.io/hostname", "topology.kubernetes.io/zone");
  const std::string apart = fmt::format(
      "affinity: {{ podAntiAffinity: {{ requiredDuringSchedulingIgnoredDuringExecution: "
      "[{{ topologyKey: {}, labelSelector: {{ matchLabels: {{ app: web }} }} }}] }} }},",
      key);
  const Json report = checked(AppText{.pod = apart}.text() + karpenter_pool(), "--strict", 0);
  CHECK_THAT(report.at("assumptions").dump(), Contains("karpenter_finds_quiet=true"));
  checked(AppText{.pod = apart}.text() + karpenter_pool("", kLasting), "--strict --set karpenter_finds_quiet=false", 0);
}

TEST_CASE("a NodePool's bounds on CPUs and memory decide which pods fit, and on how many nodes", "[library]") {
  const std::string small = karpenter_pool(instance_requirement("memory", "Lt", "'8193'"));
  verdict_on(app_requesting("memory: 4Gi") + small, "pods_get_scheduled", "--strict", 0);
  verdict_on(app_requesting("memory: 9Gi") + small, "pods_get_scheduled", "--strict", 1);
  checked(app_requesting("cpu: 3", 3) + karpenter_pool(instance_requirement("cpu", "In", "'2', '4'"), kLasting),
          "--strict", 0);
}

TEST_CASE("a size that only the cloud's catalogue knows is listed as ignored", "[library]") {
  const std::string app = app_requesting("cpu: 8");
  const std::string type = "node.kubernetes.io/instance-type";
  CHECK_THAT(strict_refusal(app + karpenter_pool("{ key: " + type + ", operator: In, values: [t3.small] }")),
             Contains("<stdin>:11: NodePool pool: how " + type + " bounds"));
  CHECK_THAT(strict_refusal(app + karpenter_pool(instance_requirement("category", "In", "t"))),
             Contains("instance-category bounds"));
  CHECK_THAT(
      strict_refusal(app_requesting("cpu: 8", 1, "nodeSelector: { " + type + ": t3.small },") + karpenter_pool()),
      Contains("Deployment web: how its choice of " + type));
  CHECK_THAT(
      strict_refusal(AppText{.container = "resources: { limits: { nvidia.com/gpu: 1 } },"}.text() + karpenter_pool()),
      Contains("has machines with nvidia.com/gpu"));
  checked(app + karpenter_pool(instance_requirement("generation", "Gt", "'2'")), "--strict", 0);
}

TEST_CASE("a pod that no NodePool suits is named, with the reason", "[library]") {
  const auto warning = [](const std::string& selector, const std::string& pool) {
    std::string text =
        checked(AppText{.replicas = 1, .pod = "nodeSelector: { " + selector + " },"}.text() + pool, "", 1)
            .at("warnings")
            .dump();
    CHECK_THAT(text, Contains("<stdin>:2: Deployment web: for NodePool pool (<stdin>:8)"));
    return text;
  };
  CHECK_THAT(warning("team: x", karpenter_pool()), Contains("unknown label team"));
  CHECK_THAT(warning("", karpenter_pool("", "taints: [{ key: gpu, effect: NoSchedule }],")), Contains("the taint gpu"));
  CHECK_THAT(warning("team: x", karpenter_pool("{ key: team, operator: In, values: [z] }")), Contains("rule out"));
}

TEST_CASE("a cap on replicas hides nothing from a property that counts pods", "[library]") {
  const std::string warming_up = R"(
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec: { replicas: 1, selector: { matchLabels: { app: web } }, template: {
  metadata: { labels: { app: web }, annotations: { kuberace/startup-cpu: 400m, kuberace/startup-time: 5m } },
  spec: { containers: [{ name: c, image: "app:1", resources: { requests: { cpu: 100m } } }] } } }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: h }
spec: { maxReplicas: 20, scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web } }
)";
  verdict_on(warming_up, "no_needless_replicas", "--set load_changes=0 --set max_needless_replicas=2", 1);
  verdict_on(AppText{.replicas = 4}.text(), "pod_creation_rate", "--set max_pod_creations=3", 1);
  verdict_on(AppText{.replicas = 4}.text(), "replicas_stay_available", "--event drain:any --set max_missing_replicas=3",
             1);
}

TEST_CASE("an app that starts below its HPA's minimum was not cut to it", "[library]") {
  const std::string hpa = R"(---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: h }
spec: { minReplicas: 2, maxReplicas: 2, scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web } }
)";
  verdict_on(app_requesting("cpu: 100m") + hpa, "hpa_minimum_respected", "--event drain:any", 0);
}

TEST_CASE("a PriorityClass that the API server would refuse is refused", "[library]") {
  const auto priority_class = [](const std::string& name, const std::string& fields) {
    return fmt::format(
        "---\n{{ apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {{ name: {} }}, {} }}\n", name,
        fields);
  };
  const std::string app = AppText{.replicas = 1}.text();
  const std::string usual = "value: 1, globalDefault: true";
  CHECK_THAT(strict_refusal(app + priority_class("a", usual) + priority_class("b", usual)),
             Contains("only one PriorityClass, and already is at <stdin>:8"));
  CHECK_THAT(strict_refusal(app + priority_class("a", "value: 1000000001")), Contains("to 1000000000"));
  CHECK_THAT(strict_refusal(app + priority_class("system-mine", "value: 1")), Contains("Kubernetes reserves"));
  checked(app + priority_class("system-node-critical", "value: 2000001000") + priority_class("a, uid: x", usual) +
              priority_class("b, uid: z", usual),
          "--strict", 0);
}

TEST_CASE("a profile that the descheduler could not build is refused", "[library]") {
  const auto policy = [](const std::string& configured, const std::string& point, const std::string& enabled) {
    return node_text("a") + AppText{.replicas = 1}.text() +
           fmt::format(R"(---
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles: [{{ pluginConfig: [{{ name: {} }}], plugins: {{ {}: {{ enabled: [{}] }} }} }}]
)",
                       configured, point, enabled);
  };
  const std::string duplicates = "RemoveDuplicates";
  const std::string taints = "RemovePodsViolatingNodeTaints";
  CHECK_THAT(strict_refusal(policy(duplicates, "deschedule", duplicates)), Contains("enable it under balance"));
  CHECK_THAT(strict_refusal(policy(taints, "balance", taints)), Contains("enable it under deschedule"));
  CHECK_THAT(strict_refusal(policy(taints, "balance", duplicates)), Contains("needs an entry under pluginConfig"));
  checked(policy(taints, "deschedule", taints), "--strict", 0);
}

}  // namespace
}  // namespace support
