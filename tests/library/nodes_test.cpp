// The autoscaler's simulation and time limits, a node's start-up, and outages.
#include "library/fixture.hpp"

namespace support {
namespace {

std::string running_pod(const AppText& owner, int ordinal, const std::string& node) {
  return fmt::format(R"(---
apiVersion: v1
kind: Pod
metadata: {{ name: {0}-{1}, labels: {{ app: {0} }},
  ownerReferences: [{{ apiVersion: apps/v1, kind: {2}, name: {0}, controller: true }}] }}
spec: {{ nodeName: {3}, {4} containers: [{{ {5} name: c, image: "{6}" }}] }}
status: {{ phase: Running, conditions: [{{ type: Ready, status: "True" }}] }}
)",
                     owner.name, ordinal, owner.kind, node, owner.pod, owner.container, owner.image);
}

std::string with_pods_on(const AppText& app, const Words& nodes) {
  std::string text = app.text();
  for (size_t ordinal = 0; ordinal < nodes.size(); ++ordinal) {
    text += running_pod(app, static_cast<int>(ordinal), nodes[ordinal]);
  }
  return text;
}

std::string bare_pod_asking(const std::string& name, const std::string& cpu, const std::string& spec = "") {
  return fmt::format(R"(---
apiVersion: v1
kind: Pod
metadata: {{ name: {} }}
spec: {{ {} containers: [{{ name: c, image: "app:1", resources: {{ requests: {{ cpu: {} }} }} }}] }}
status: {{ phase: {} }}
)",
                     name, spec, cpu, spec.find("nodeName") == std::string::npos ? "Pending" : "Running");
}

// The autoscaler can remove only b, since a bare pod holds a.
std::string held_and_free_node(const std::string& held_cpu = "100m") {
  return node_text("a", "pool: workers,") + node_text("b", "pool: workers,") +
         bare_pod_asking("anchor", held_cpu, "nodeName: a,");
}

std::string autoscaler_deployment(const std::string& tag, const std::string& flags = "") {
  return AppText{.name = "cluster-autoscaler",
                 .replicas = 1,
                 .image = "cluster-autoscaler:" + tag,
                 .container = fmt::format("args: [{}],", flags)}
      .text();
}

std::string spread_by_host(int max_skew) {
  return fmt::format(
      "topologySpreadConstraints: [{{ maxSkew: {}, topologyKey: kubernetes.io/hostname, "
      "whenUnsatisfiable: DoNotSchedule, labelSelector: {{ matchLabels: {{ app: web }} }} }}],",
      max_skew);
}

TEST_CASE("a drain is given up just if a StatefulSet's shutdowns add up to the eviction time", "[library]") {
  const auto [kind, replicas, seconds, status] = GENERATE(table<std::string, int, int, int>(
      {{"StatefulSet", 2, 70, 0}, {"StatefulSet", 3, 70, 1}, {"StatefulSet", 2, 130, 1}, {"ReplicaSet", 2, 130, 0}}));
  const AppText app{
      .kind = kind, .replicas = replicas, .pod = fmt::format("terminationGracePeriodSeconds: {},", seconds)};
  const std::string manifests =
      held_and_free_node() + with_pods_on(app, Words(replicas, "b")) + budget_text("maxUnavailable: 1");
  CHECK_FALSE(verdict_on(manifests, "no_eviction_in_vain", "--autoscaler 1.34", status).at("vacuous"));
}

TEST_CASE("the autoscaler drains a StatefulSet's pods in turns", "[library]") {
  const std::string manifests =
      held_and_free_node() + with_pods_on({.kind = "StatefulSet"}, {"b", "b"}) + budget_text("maxUnavailable: 1");
  verdict_on(manifests, "can_scale_down", "--autoscaler 1.34", 0);
  verdict_on(manifests, "no_leaked_taint", "--autoscaler 1.34", 0);
}

TEST_CASE("a drain needs room for all of a node's pods at once", "[library]") {
  const AppText app{.kind = "StatefulSet", .container = "resources: { requests: { cpu: 400m } },"};
  verdict_on(held_and_free_node("1200m") + with_pods_on(app, {"b", "b"}), "can_scale_down", "--autoscaler 1.34", 0);
  verdict_on(held_and_free_node("1300m") + with_pods_on(app, {"b", "b"}), "can_scale_down", "--autoscaler 1.34", 1);

  const AppText spread{.kind = "StatefulSet", .replicas = 3, .pod = spread_by_host(2)};
  verdict_on(held_and_free_node() + with_pods_on(spread, {"a", "b", "b"}), "can_scale_down", "--autoscaler 1.36", 1);
}

TEST_CASE("the autoscaler's patch release decides whether a spread blocks a drain", "[library]") {
  const auto [tag, status] = GENERATE(table<std::string, int>(
      {{"v1.31.5", 1}, {"v1.32.2", 1}, {"v1.32.3", 0}, {"v1.34.3", 0}, {"v1.34.4-gke.1", 1}, {"v1.36.0", 1}}));
  const AppText app{.kind = "StatefulSet", .pod = spread_by_host(1)};
  verdict_on(held_and_free_node() + with_pods_on(app, {"a", "b"}) + autoscaler_deployment(tag), "can_scale_down", "",
             status);
}

TEST_CASE("a group at its greatest size grows again after it has shrunk", "[library]") {
  Folder folder;
  const std::string event = "--event apply:" + folder.write("late.yaml", bare_pod_asking("late", "2"));
  verdict_on(held_and_free_node() + autoscaler_deployment("v1.34.0", "'--nodes=1:2:workers'"), "pods_get_scheduled",
             event, 0);
}

TEST_CASE("a pod gets its node although the cloud fails to provide the first", "[library]") {
  const std::string manifests =
      node_text("a") + bare_pod_asking("anchor", "1", "nodeName: a,") + bare_pod_asking("late", "2");
  verdict_on(manifests, "pods_get_scheduled", "--autoscaler 1.34 --fault cloud-error=2", 0);
  Folder folder;
  const std::string model = folder.write("own.kr", R"(import "kubernetes"
invariant orders_are_met(n: Node) { old(machine[n] == Booting) implies machine[n] != Absent }
)");
  verdict_on(manifests, "orders_are_met", model + " --autoscaler 1.34 --fault cloud-error=1", 1);
}

TEST_CASE("a restarted autoscaler reopens a Node whose machine it has deleted", "[library]") {
  const Json race = verdict_on(AppText{.replicas = 1}.text(), "no_pod_on_deleted_node",
                               "--autoscaler 1.34 --fault controller-restart=1", 1);
  CHECK(times_taken(race, "clean_up") == 2);
}

TEST_CASE("an old eviction timer is cancelled if no NoExecute taint is left", "[library]") {
  const std::string manifests = held_and_free_node();
  CHECK_FALSE(verdict_on(manifests, "tolerant_pods_stay", "--kubernetes 1.18 --fault node-outage=1", 0).at("vacuous"));
}

TEST_CASE("apps recover from an outage", "[library]") {
  const AppText app{.kind = GENERATE("Deployment", "StatefulSet", "DaemonSet"), .replicas = 1};
  const std::string reduce = GENERATE("on", "off");
  verdict_on(app.text(), "replicas_converge", "--fault node-outage=1 --reduce " + reduce, 0);
}

}  // namespace
}  // namespace support
