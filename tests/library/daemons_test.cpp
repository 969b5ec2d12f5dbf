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

TEST_CASE("a DaemonSet deletes an unbound pod over a NoExecute taint, and leaves it over NoSchedule", "[library]") {
  const std::string manifests = node_text("a") + AppText{.kind = "DaemonSet"}.text();
  verdict_on(manifests, "pods_get_scheduled", "--start empty --event taint:a:t:NoExecute", 0);
  verdict_on(manifests, "pods_get_scheduled", "--start empty --event taint:a:t:NoSchedule", 1);
}

TEST_CASE("a DaemonSet whose pods are all rejected backs off, and never gives up", "[library]") {
  const std::string manifests = AppText{.kind = "DaemonSet"}.text() + R"(---
{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110},
  conditions: [{type: Ready, status: "True"}, {type: DiskPressure, status: "True"}]}}
)";
  verdict_on(manifests, "no_pod_churn", "", 1);
  // Two at once, and then at 1, 3, 7, 15 and 31 s.
  CHECK(verdict_on(manifests, "pod_creation_rate", "", 0).at("worst_case") == 7);
  // And at 63, 127, 255 and 511 s.
  CHECK(verdict_on(manifests, "pod_creation_rate", "--set pod_creation_window=10m", 1).at("worst_case") == 11);
}

TEST_CASE("a DaemonSet gets rid of the second pod that a lost reply made it create", "[library]") {
  const std::string manifests = node_text("a") + AppText{.kind = "DaemonSet"}.text();
  verdict_on(manifests, "pod_creation_rate", "--set max_pod_creations=1", 0);
  verdict_on(manifests, "pod_creation_rate", "--set max_pod_creations=1 --fault api-error=1", 1);
  verdict_on(manifests, "replicas_converge", "--fault api-error=2", 0);
}

TEST_CASE("before its fix, a surge onto a node that is newly not tolerated never ends", "[library]") {
  Folder folder;
  const AppText before{.kind = "DaemonSet",
                       .spec = "updateStrategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } },",
                       .pod = "tolerations: [{ key: t, operator: Exists }],"};
  const AppText after{.kind = "DaemonSet", .spec = before.spec};
  const std::string manifests =
      node_text("a") + node_text("b", "", "taints: [{ key: t, effect: NoSchedule }]") + before.text();
  const std::string options = "--event apply:" + folder.write("new.yaml", after.text()) + " --kubernetes ";
  verdict_on(manifests, "rollout_completes", options + "1.28.2", 1);
  verdict_on(manifests, "rollout_completes", options + "1.28.3", 0);
}

TEST_CASE("from 1.21 to 1.30 a second bad rollout takes down a second node's daemon", "[library]") {
  Folder folder;
  const auto apply = [&](const std::string& image) {
    return " --event apply:" + folder.write(image + ".yaml", AppText{.kind = "DaemonSet", .image = image}.text());
  };
  const std::string manifests = node_text("a") + node_text("b") + AppText{.kind = "DaemonSet"}.text();
  const std::string options = "--set unready_images=bad,worse" + apply("bad") + apply("worse") + " --kubernetes ";
  verdict_on(manifests, "replicas_stay_available", options + "1.30", 1);
  verdict_on(manifests, "replicas_stay_available", options + "1.31", 0);
}

}  // namespace
}  // namespace support
