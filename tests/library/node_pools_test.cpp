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

constexpr const char* kZoneKey = "topology.kubernetes.io/zone";
constexpr const char* kRegionKey = "topology.kubernetes.io/region";
constexpr const char* kCapacityKey = "karpenter.sh/capacity-type";

std::string demand_text(const std::string& key, const std::string& relation, const std::string& values = "") {
  return fmt::format("{{ key: {}, operator: {}, values: [{}] }},", key, relation, values);
}

std::string pool_with(const std::string& requirements = "") {
  return node_pool("", "expireAfter: Never, nodeClassRef: { kind: EC2NodeClass, name: main },", requirements);
}

std::string node_class(const std::string& spec = "", const std::string& status = "") {
  return fmt::format(R"(---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {{ name: main }}
spec: {{ {} amiSelectorTerms: [{{ alias: al2023@latest }}] }}
status: {{ {} }}
)",
                     spec, status);
}

std::string app_demanding(const std::string& demand, const std::string& list = "matchExpressions") {
  return AppText{.replicas = 1,
                 .pod = fmt::format("affinity: {{ nodeAffinity: {{ requiredDuringSchedulingIgnoredDuringExecution: "
                                    "{{ nodeSelectorTerms: [{{ {}: [{}] }}] }} }} }},",
                                    list, demand)}
      .text();
}

std::string two_apart_by(const std::string& key) {
  return AppText{.pod =
                     "affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ "
                     "labelSelector: { matchLabels: { app: web } }, topologyKey: " +
                     key + " }] } },"}
      .text();
}

void check_scheduling(const std::string& manifests, int status) {
  verdict_on(manifests, "pods_get_scheduled", "", status);
}

TEST_CASE("Karpenter makes up no region or zone against the input", "[library]") {
  const std::string live =
      pool_with() +
      node_text("a", fmt::format("karpenter.sh/nodepool: pool, {}: east, {}: east-a,", kRegionKey, kZoneKey));
  check_scheduling(live + two_apart_by(kRegionKey), 1);
  check_scheduling(pool_with() + app_demanding(demand_text(kRegionKey, "In", "west")), 0);
  check_scheduling(live + app_demanding(demand_text(kRegionKey, "In", "west")), 1);
  check_scheduling(live + app_demanding(demand_text(kZoneKey, "In", "east-a")), 0);
  check_scheduling(live + app_demanding(demand_text(kZoneKey, "In", "west-a")), 3);
  check_scheduling(pool_with() + two_apart_by(kZoneKey), 0);
  check_scheduling(live + two_apart_by(kZoneKey), 3);
  check_scheduling(live + two_apart_by(kZoneKey) + node_class("", "subnets: [{ zone: east-a }]"), 1);
  check_scheduling(live + two_apart_by(kZoneKey) + node_class("", "subnets: [{ zone: east-a }, { zone: east-b }]"), 0);
}

TEST_CASE("Karpenter ignores a pod that selects by a restricted label or by a field", "[library]") {
  check_scheduling(pool_with() + app_demanding(demand_text("kubernetes.io/hostname", "NotIn", "old")), 1);
  check_scheduling(pool_with() + app_demanding(demand_text("metadata.name", "NotIn", "old"), "matchFields"), 1);
  check_scheduling(pool_with() + app_demanding(demand_text("node-role.kubernetes.io/master", "DoesNotExist")), 3);
  check_scheduling(pool_with() + app_demanding(demand_text("team", "DoesNotExist")), 0);
}

TEST_CASE("a new node has a real capacity type, and the system and disk of its class", "[library]") {
  const std::string no_spot = pool_with(demand_text(kCapacityKey, "NotIn", "spot"));
  check_scheduling(no_spot + app_demanding(demand_text(kCapacityKey, "NotIn", "on-demand, reserved")), 1);
  check_scheduling(no_spot + app_demanding(demand_text(kCapacityKey, "NotIn", "on-demand")), 3);
  check_scheduling(no_spot + app_demanding(demand_text(kCapacityKey, "NotIn", "on-demand")) + node_class(), 1);
  const std::string windows = pool_with() + app_demanding(demand_text("kubernetes.io/os", "In", "windows"));
  check_scheduling(windows, 3);
  check_scheduling(windows + node_class(), 1);
  const std::string bulky =
      pool_with() + AppText{.replicas = 1, .container = "resources: { requests: { ephemeral-storage: 50Gi } },"}.text();
  const auto with_disk = [](const std::string& size) {
    return node_class("blockDeviceMappings: [{ deviceName: /dev/xvda, ebs: { volumeSize: " + size + " } }],");
  };
  check_scheduling(bulky, 3);
  check_scheduling(bulky + node_class(), 1);
  check_scheduling(bulky + with_disk("52Gi"), 3);
  check_scheduling(bulky + with_disk("100Gi"), 0);
}

TEST_CASE("a spread over a zone that only another pool offers is undecided", "[library]") {
  const auto beside = [](const std::string& zone, const std::string& policy) {
    std::string other = node_pool("", "expireAfter: Never, taints: [{ key: batch, effect: NoSchedule }],",
                                  demand_text(kZoneKey, "In", zone));
    other.replace(other.find("name: pool"), std::string("name: pool").size(), "name: batch");
    return other + pool_with(demand_text(kZoneKey, "In", "a")) +
           AppText{.pod = fmt::format(
                       "topologySpreadConstraints: [{{ maxSkew: 1, topologyKey: {}, nodeTaintsPolicy: {}, "
                       "whenUnsatisfiable: DoNotSchedule, labelSelector: {{ matchLabels: {{ app: web }} }} }}],",
                       kZoneKey, policy)}
               .text();
  };
  check_scheduling(beside("b", "Ignore"), 3);
  check_scheduling(beside("b", "Honor"), 0);
  check_scheduling(beside("a", "Ignore"), 0);
}

TEST_CASE("a DaemonSet that comes late may not fit the machine that was launched", "[library]") {
  Folder folder;
  const auto covered = [&](const std::string& sizes, const std::string& pod, int status) {
    const std::string agent =
        AppText{.kind = "DaemonSet", .name = "agent", .pod = pod, .container = cpu_request("1")}.text();
    verdict_on(pool_with(demand_text("karpenter.k8s.aws/instance-cpu", "In", sizes)) +
                   AppText{.replicas = 1, .container = cpu_request("3500m")}.text(),
               "daemons_cover_nodes", "--event apply:" + folder.write("agent.yaml", agent), status);
  };
  covered("'4', '16'", "", 3);
  covered("'4', '16'", "priorityClassName: system-node-critical,", 0);
  covered("'16', '32'", "", 0);
}

}  // namespace
}  // namespace support
