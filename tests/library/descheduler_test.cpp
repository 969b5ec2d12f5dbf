// What keeps the descheduler from evicting, and what its packing needs of the scheduler.
#include "library/scaler_fixture.hpp"

namespace support {
namespace {

// The arguments are members of flow mappings. `top` has whole lines.
struct PolicyText {
  std::string plugin = "LowNodeUtilization";
  std::string arguments = "thresholds: { cpu: 25 }, targetThresholds: { cpu: 70 }";
  std::string evictor{};
  std::string top{};

  [[nodiscard]] std::string text() const {
    return fmt::format(R"(---
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
{3}
profiles:
  - pluginConfig: [{{ name: {0}, args: {{ {1} }} }}, {{ name: DefaultEvictor, args: {{ {2} }} }}]
    plugins: {{ balance: {{ enabled: [{0}] }} }}
)",
                       plugin, arguments, evictor, top);
  }
};

// The pod overloads whichever node it is on.
std::string restless_app(const std::string& annotations = "", const std::string& pod = "") {
  const AppText app{.replicas = 1, .pod = pod, .container = cpu_request("1500m")};
  return node_text("a", "rack: r1,") + node_text("b") + annotated(app.text(), annotations);
}

void check_evictions(const std::string& manifests, bool go_on, const std::string& options = "") {
  verdict_on(manifests, "evictions_stop", options, go_on ? 1 : 0);
}

TEST_CASE("the descheduler's evictor spares what its settings protect", "[library]") {
  const auto [evictor, annotations, evicts] = GENERATE(table<std::string, std::string, bool>({
      {"minReplicas: 1, minPodAge: 1h", "", true},
      {"minReplicas: 2", "", false},
      {"minReplicas: 2, labelSelector: { matchLabels: { a: b } }", "descheduler.alpha.kubernetes.io/evict: x", true},
      {"ignorePodsWithoutPDB: true", "", false},
      {"podProtections: { extraEnabled: [PodsWithoutPDB] }", "", false},
      {"noEvictionPolicy: Mandatory", "descheduler.alpha.kubernetes.io/prefer-no-eviction: x", false},
      {"nodeFit: true, nodeSelector: rack=r2", "", false},
      {"namespaceLabelSelector: { matchLabels: { kubernetes.io/metadata.name: other } }", "", false},
  }));
  check_evictions(restless_app(annotations) + PolicyText{.evictor = evictor}.text(), evicts);
}

TEST_CASE("the descheduler can spare pods with claims", "[library]") {
  const std::string app = restless_app("", "volumes: [{ name: v, persistentVolumeClaim: { claimName: data } }],");
  check_evictions(app + PolicyText{.evictor = "ignorePvcPods: true"}.text(), false, "--ignore PersistentVolumeClaim");
}

TEST_CASE("a policy chooses the descheduler's nodes and its grace period", "[library]") {
  check_evictions(restless_app() + PolicyText{.top = "nodeSelector: rack"}.text(), false);
  check_evictions(restless_app() + PolicyText{.top = "nodeSelector: rack!=r2"}.text(), true);
  verdict_on(restless_app() + PolicyText{.top = "gracePeriodSeconds: 5"}.text(), "pods_terminate_gracefully", "", 1);
}

TEST_CASE("a descheduler that makes a dry run or is stopped evicts nothing", "[library]") {
  const auto churn = [](const std::string& runner, int status) {
    verdict_on(restless_app() + runner + PolicyText{}.text(), "no_pod_churn", "", status);
  };
  churn(program_text("descheduler", "--dry-run=false"), 1);
  churn(program_text("descheduler", "--descheduling-interval, 1m, --dry-run"), 0);
  churn(program_text("descheduler", "", 0), 0);
}

TEST_CASE("a descheduler of which too little is known leaves a pass in doubt", "[library]") {
  verdict_on(restless_app() + program_text("descheduler", ""), "no_pod_churn", "", 3);
  verdict_on(restless_app() + PolicyText{.plugin = "PodLifeTime", .arguments = ""}.text(), "no_pod_churn", "", 3);
  verdict_on(AppText{}.text() + PolicyText{}.text(), "no_pod_churn", "", 3);
}

TEST_CASE("HighNodeUtilization evicts for ever unless the scheduler packs", "[library]") {
  const std::string manifests =
      node_text("a", "rack: r1,") + node_text("b") +
      AppText{.name = "big", .replicas = 1, .pod = "nodeName: a,", .container = cpu_request("1200m")}.text() +
      AppText{.replicas = 1, .container = cpu_request("200m")}.text() +
      PolicyText{.plugin = "HighNodeUtilization", .arguments = "thresholds: { cpu: 20 }"}.text();
  const std::string packing = R"(---
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
  - pluginConfig: [{ name: NodeResourcesFit, args: { scoringStrategy: { type: MostAllocated } } }]
    plugins: { score: { disabled: [{ name: NodeResourcesBalancedAllocation }] } }
)";
  check_evictions(manifests, true);
  check_evictions(manifests + packing, false);
}

}  // namespace
}  // namespace support
