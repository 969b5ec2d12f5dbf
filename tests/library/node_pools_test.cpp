// A NodePool's labels, limits, budgets and expiry.
#include "library/scaler_fixture.hpp"

namespace support {
namespace {

using Catch::Contains;

// `spec` and `node` are members of flow mappings, each with a comma after it.
std::string node_pool(const std::string& spec, const std::string& node = "expireAfter: Never,",
                      const std::string& requirements = "") {
  return fmt::format(R"(---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {{ name: pool }}
spec: {{ {} template: {{ spec: {{ {} requirements: [{}] }} }} }}
)",
                     spec, node, requirements);
}

TEST_CASE("Karpenter makes up no label and no topologyKey", "[library]") {
  const auto scheduled = [](const std::string& pod, const std::string& requirements, int status) {
    verdict_on(AppText{.replicas = 1, .pod = pod}.text() + node_pool("", "expireAfter: Never,", requirements),
               "pods_get_scheduled", "", status);
  };
  const std::string spread =
      "topologySpreadConstraints: [{ maxSkew: 1, topologyKey: rack, whenUnsatisfiable: DoNotSchedule, "
      "labelSelector: { matchLabels: { app: web } } }],";
  scheduled("nodeSelector: { karpenter.sh/provisioner-name: pool },", "", 1);
  scheduled("nodeSelector: { karpenter.sh/nodepool: pool },", "", 0);
  scheduled(spread, "", 1);
  scheduled(spread, "{ key: rack, operator: In, values: [r1] }", 0);
}

TEST_CASE("a NodePool's limits keep pods waiting, and leave a close call undecided", "[library]") {
  const auto scheduled = [](const std::string& limits, int status) {
    verdict_on(AppText{.container = cpu_request("3")}.text() + node_pool("limits: { " + limits + " },"),
               "pods_get_scheduled", "", status);
  };
  scheduled("cpu: 0", 1);
  scheduled("cpu: 4", 1);
  scheduled("cpu: 7", 3);
  scheduled("cpu: 8, memory: 100Gi", 0);
  scheduled("nodes: 0", 1);
  scheduled("nodes: 1", 0);
}

TEST_CASE("every budget that is always in force holds consolidation back", "[library]") {
  const auto [budgets, removes] = GENERATE(table<std::string, bool>({
      {"{ nodes: '10%' }", true},
      {"{ nodes: '10%' }, { nodes: '0' }", false},
      {"{ nodes: '0', reasons: [Empty] }", false},
      {"{ nodes: '0', reasons: [Underutilized, Drifted] }", true},
      {"{ nodes: '0%', schedule: '@daily', duration: 24h }", false},
      {"{ nodes: '0%', schedule: '@daily', duration: 8h }", true},
  }));
  const std::string manifests = node_text("a", "role: web,") + node_text("b", "karpenter.sh/nodepool: pool,") +
                                AppText{.replicas = 1, .pod = "nodeSelector: { role: web },"}.text() +
                                node_pool("disruption: { budgets: [" + budgets + "] },");
  const Json report = report_of({"check", "-"}, 0, {.input = manifests});
  CHECK(property_in(report, "node_count_settles").at("vacuous") == !removes);
}

TEST_CASE("an expired node waits for a protected pod, unless it has a terminationGracePeriod", "[library]") {
  const std::string app = annotated(AppText{.replicas = 1}.text(), "karpenter.sh/do-not-disrupt: 'true'");
  const Json stuck = verdict_on(app + node_pool("", ""), "no_leaked_taint", "", 1);
  CHECK_THAT(steps_of(stuck).dump(), Contains("expireAfter of 720h"));
  report_of({"check", "-", "--strict"}, 0, {.input = app + node_pool("")});
  report_of({"check", "-", "--strict"}, 0, {.input = app + node_pool("", "terminationGracePeriod: 1h,")});
  verdict_on(app + node_pool("", "terminationGracePeriod: 10s,"), "pods_terminate_gracefully", "", 1);
}

TEST_CASE("an expired node waits for a budget that allows nothing", "[library]") {
  verdict_on(AppText{.replicas = 1}.text() + budget_text("minAvailable: 1") + node_pool("", ""), "no_leaked_taint", "",
             1);
  verdict_on(AppText{}.text() + budget_text("minAvailable: 1") + node_pool("", ""), "no_leaked_taint", "--strict", 0);
}

TEST_CASE("a pod that a named type of machine might not hold is undecided", "[library]") {
  const std::string pool = node_pool("", "expireAfter: Never,",
                                     "{ key: node.kubernetes.io/instance-type, operator: In, values: [t3.small] }");
  verdict_on(AppText{.replicas = 1, .container = cpu_request("100m")}.text() + pool, "pods_get_scheduled", "", 0);
  verdict_on(AppText{.replicas = 1, .container = cpu_request("8")}.text() + pool, "pods_get_scheduled", "", 3);
}

}  // namespace
}  // namespace support
