// DaemonSets that have to win their room, or that other pods depend on.
#include "library/fixture.hpp"

namespace support {
namespace {

std::string requesting_cpu(const std::string& cpu) { return "resources: { requests: { cpu: " + cpu + " } },"; }

TEST_CASE("a critical DaemonSet preempts a pod that is already in its way", "[library]") {
  const AppText agent{.kind = "DaemonSet",
                      .name = "agent",
                      .pod = "priorityClassName: system-node-critical,",
                      .container = requesting_cpu("500m")};
  const auto dump_with = [&](const std::string& cpu) {
    const AppText db{.kind = "StatefulSet", .name = "db", .replicas = 1, .container = requesting_cpu(cpu)};
    return node_text("a") + agent.text() + db.text() +
           fmt::format(R"(---
{{apiVersion: v1, kind: Pod, status: {{phase: Running}},
  metadata: {{name: db-0, labels: {{app: db}}, ownerReferences: [{{kind: StatefulSet, name: db, controller: true}}]}},
  spec: {{nodeName: a, containers: [{{ {} name: c, image: "app:1"}}]}}}}
)",
                       db.container);
  };
  verdict_on(dump_with("2"), "pods_get_scheduled", "", 1);
  verdict_on(dump_with("1500m"), "pods_get_scheduled", "", 0);
}

TEST_CASE("beside an autoscaler, a pod can follow a DaemonSet's, which does not keep its node", "[library]") {
  const AppText web{.replicas = 1,
                    .pod = R"(affinity: { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [
    { topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: dns } } }] } },)"};
  const std::string manifests = AppText{.kind = "DaemonSet", .name = "dns"}.text() + web.text();
  verdict_on(manifests, "pods_get_scheduled", "--autoscaler 1.34 --nodes 1 --set scale_down_enabled=false", 0);
  verdict_on(manifests, "can_scale_down", "--autoscaler 1.34", 0);
}

TEST_CASE("an autoscaler orders no node for a DaemonSet's pod that does not fit", "[library]") {
  const std::string manifests = node_text("a") + AppText{.replicas = 1}.text() +
                                AppText{.kind = "DaemonSet", .name = "agent", .container = requesting_cpu("3")}.text();
  verdict_on(manifests, "daemons_cover_nodes", "--autoscaler 1.34", 1);
  CHECK(verdict_on(manifests, "node_count_settles", "--autoscaler 1.34 --set scale_down_enabled=false", 3)
            .at("vacuous") == true);
}

}  // namespace
}  // namespace support
