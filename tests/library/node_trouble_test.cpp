// Kubelets that restart, nodes that fail, and the pods that outlive their objects.
#include "library/fixture.hpp"
#include "support/folder.hpp"

namespace support {
namespace {

constexpr const char* kOutOfService = " --event taint:a:node.kubernetes.io/out-of-service:NoExecute";

AppText database(int replicas = 1, const std::string& pod = "") {
  return {.kind = "StatefulSet", .replicas = replicas, .spec = "serviceName: web,", .pod = pod};
}

std::string two_plain_nodes() { return node_text("a") + node_text("b"); }

TEST_CASE("a kubelet that restarts with an old list runs a pod beside its namesake", "[library]") {
  Folder folder;
  AppText next = database();
  next.image = "app:2";
  const std::string change = GENERATE(false, true) ? "apply:" + folder.write("new.yaml", next.text()) : "drain:a";
  const auto check = [&](const std::string& options, int status) {
    return verdict_on(two_plain_nodes() + database().text(), "one_pod_per_identity",
                      "--event " + change + " " + options, status);
  };
  const std::string late = " --set kubelet_lag=unbounded";
  CHECK(times_taken(check("--fault kubelet-restart=1 --kubernetes 1.18" + late, 1), "revive") == 1);
  check("--fault node-reboot=1 --set kubelet_lag=1m", 1);
  check("--fault kubelet-restart=1 --kubernetes 1.35" + late, 0);
  check("--fault kubelet-restart=1", 0);
  check(late, 0);
}

TEST_CASE("a kubelet that restarts with an old list kills a pod that is not in it", "[library]") {
  const std::string app = AppText{.replicas = 1}.text();
  verdict_on(app, "pods_terminate_gracefully", "--fault kubelet-restart=1 --event drain:any", 0);
  verdict_on(app, "pods_terminate_gracefully", "--fault kubelet-restart=1 --set kubelet_lag=1m", 1);
  verdict_on(app, "replicas_converge", "--fault kubelet-restart=1 --set kubelet_lag=1m", 0);
}

TEST_CASE("a pod whose object is removed by force runs beside its namesake", "[library]") {
  const auto [pod, options, status] = GENERATE(table<std::string, std::string, int>({
      {"", "--event drain:a", 0},
      {"terminationGracePeriodSeconds: 0,", "--event drain:a", 1},
      {"terminationGracePeriodSeconds: -1,", "--event drain:a", 0},
      {"", "--event delete:node/a", 1},
      {"", "--fault node-outage=1", 0},
      {"", std::string("--fault node-outage=1") + kOutOfService, 1},
      {"", std::string("--fault node-outage=1 --kubernetes 1.25") + kOutOfService, 0},
      {"", std::string("--fault node-loss=1") + kOutOfService, 0},
  }));
  verdict_on(two_plain_nodes() + database(1, pod).text(), "one_pod_per_identity", options, status);
}

TEST_CASE("identities and admissions are judged in a cluster that is too large to search whole", "[library]") {
  const std::string nodes = node_text("a", "pool: blue,") + node_text("b", "pool: blue,");
  const std::string text = nodes + database(70, "nodeSelector: { pool: blue },").text();
  verdict_on(text, "one_pod_per_identity", "--event drain:a --fault kubelet-restart=1", 0);
  verdict_on(text, "one_pod_per_identity", "--event delete:node/a", 1);
  verdict_on(text, "running_pods_stay_admitted", "--fault kubelet-restart=1", 0);
  verdict_on(text, "running_pods_stay_admitted", "--fault kubelet-restart=1 --kubernetes 1.19.7", 1);
}

TEST_CASE("a restarted kubelet rejects a running pod before it has its labels, until that was mended", "[library]") {
  const auto [selector, options, status] = GENERATE(table<std::string, std::string, int>({
      {"pool: blue", "1.19.7", 1},
      {"kubernetes.io/hostname: a", "1.19.7", 0},
      {"pool: blue", "1.19.8", 0},
      {"pool: blue", "1.19.8 --set kubelet_lag=1m", 1},
      {"pool: blue", "1.19.11 --set kubelet_lag=1m", 0},
      {"pool: blue", "1.18.15", 1},
      {"pool: blue", "1.20.2", 1},
      {"pool: blue", "1.34 --set kubelet_lag=unbounded", 0},
  }));
  const AppText app{.replicas = 1, .pod = "nodeSelector: { " + selector + " },"};
  verdict_on(node_text("a", "pool: blue,") + app.text(), "running_pods_stay_admitted",
             "--fault kubelet-restart=1 --kubernetes " + options, status);
}

TEST_CASE("a new pod does not take the room of one that a restarted kubelet has yet to admit", "[library]") {
  const std::string large = "resources: { requests: { cpu: 1500m } },";
  const AppText pinned{.replicas = 2, .pod = "nodeName: a,", .container = large};
  verdict_on(node_text("a") + pinned.text(), "running_pods_stay_admitted", "--fault kubelet-restart=1", 0);
}

TEST_CASE("a StatefulSet gets over a dead node that is out of service, or with no grace period", "[library]") {
  const auto dead = [](const std::string& taint) {
    return fmt::format(R"(---
{{ apiVersion: v1, kind: Node, metadata: {{ name: a }}, spec: {{ taints: [{{ key: {}, effect: NoExecute }}] }},
  status: {{ conditions: [{{ type: Ready, status: Unknown }}] }} }}
---
{{ apiVersion: v1, kind: Pod, status: {{ phase: Running }},
  spec: {{ nodeName: a, containers: [{{ name: c, image: "app:1" }}] }},
  metadata: {{ name: web-0, labels: {{ app: web }},
    ownerReferences: [{{ apiVersion: apps/v1, kind: StatefulSet, name: web, uid: u, controller: true }}] }} }}
)",
                       "node.kubernetes.io/" + taint);
  };
  const std::string rest = node_text("b") + database().text();
  verdict_on(dead("unreachable") + rest, "replicas_converge", "", 1);
  verdict_on(dead("out-of-service") + rest, "replicas_converge", "", 0);
  const AppText abrupt = database(1, "terminationGracePeriodSeconds: 0,");
  verdict_on(two_plain_nodes() + abrupt.text(), "replicas_converge", "--fault node-loss=1", 0);
}

TEST_CASE("the node controller can mark a pod not Ready after its node is back", "[library]") {
  Folder folder;
  const std::string model = folder.write("late.kr", R"(import "kubernetes"
invariant marks_are_timely(p: Pod) {
  old(healthy(p)) && active(p) && !healthy(p) implies machine[pod[p].node] != Up
})");
  const std::string text = two_plain_nodes() + AppText{.replicas = 1}.text();
  CHECK(times_taken(verdict_on(text, "marks_are_timely", "--fault node-outage=1 " + model, 1), "mark_pods") == 1);
  verdict_on(text, "marks_are_timely", "--fault node-loss=1 " + model, 0);
}

TEST_CASE("a node that reports its own failure has the taint not-ready", "[library]") {
  const std::string tolerated = GENERATE("unreachable", "not-ready");
  const AppText app{.replicas = 1,
                    .pod = "tolerations: [{ key: node.kubernetes.io/" + tolerated + ", operator: Exists }],"};
  const std::string text = two_plain_nodes() + app.text();
  Folder folder;
  const std::string options = "--fault node-outage=1 " + folder.write("kept.kr", R"(import "kubernetes"
invariant pods_are_kept(p: Pod) { !terminating(p) })");
  verdict_on(text, "pods_are_kept", options, tolerated == "unreachable" ? 0 : 1);
  verdict_on(text, "pods_are_kept", options + " --set outages_are_reported=true", tolerated == "not-ready" ? 0 : 1);
}

TEST_CASE("taint eviction gives up on a pod after five failed deletes", "[library]") {
  Folder folder;
  const std::string model = folder.write("left.kr", R"(import "kubernetes"
liveness tainted_nodes_empty(p: Pod, n: Node) {
  node[n].tainted.len() > 0 && occupies(p, n) leadsto !occupies(p, n)
})");
  const std::string text = node_text("a") + R"(---
{ apiVersion: v1, kind: Pod, metadata: { name: p }, spec: { nodeName: a, containers: [{ name: c, image: app }] },
  status: { phase: Running } })";
  verdict_on(text, "tainted_nodes_empty", model + " --event taint:a:t:NoExecute --fault api-error=4", 0);
  verdict_on(text, "tainted_nodes_empty", model + " --event taint:a:t:NoExecute --fault api-error=5", 1);
}

TEST_CASE("a status that fails to be written comes up to ten seconds later", "[library]") {
  const std::string job = R"({ apiVersion: batch/v1, kind: Job, metadata: { name: j },
  spec: { template: { spec: { restartPolicy: Never, containers: [{ name: c, image: app }] } } } })";
  Folder folder;
  const std::string options = "--set reaction_time=1s " + folder.write("soon.kr", R"(import "kubernetes"
liveness ends_are_reported(p: Pod) { runtime[p].container == Completed leadsto !unfinished(p) within 12s })");
  verdict_on(job, "ends_are_reported", options + " --fault api-error=1", 0);
  verdict_on(job, "ends_are_reported", options + " --fault api-error=2", 1);
}

TEST_CASE("a small zone that can lose most of its nodes is no ground for a pass", "[library]") {
  const std::string text = two_plain_nodes() + node_text("c") + node_text("d") + AppText{.replicas = 1}.text();
  verdict_on(text, "replicas_converge", "--fault node-loss=2", 0);
  verdict_on(text, "replicas_converge", "--fault node-loss=3", 3);
}

}  // namespace
}  // namespace support
