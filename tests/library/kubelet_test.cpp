// What a kubelet turns away, and what the controllers of Jobs, CronJobs and rollouts keep track of.
#include "library/fixture.hpp"

namespace support {
namespace {

std::string node_under(const std::string& condition, const std::string& status = "True") {
  return fmt::format(R"(---
apiVersion: v1
kind: Node
metadata: {{ name: a }}
status: {{ allocatable: {{ cpu: 2, memory: 8Gi, pods: 110 }}, conditions: [{{ type: {}, status: "{}" }}] }}
)",
                     condition, status);
}

std::string batch_job(const std::string& name, const std::string& spec, const std::string& container = "") {
  return fmt::format(R"(---
apiVersion: batch/v1
kind: Job
metadata: {{ name: {} }}
spec: {{ {} template: {{ spec: {{ restartPolicy: Never, containers: [{{ {} name: c, image: app }}] }} }} }}
)",
                     name, spec, container);
}

constexpr const char* kMostOfANode = "resources: { requests: { cpu: 1500m } },";

TEST_CASE("a kubelet under pressure rejects the pods that the eviction manager would", "[library]") {
  const std::string tolerant = "tolerations: [{ operator: Exists }],";
  const std::string limited = "resources: { requests: { cpu: 0 }, limits: { cpu: 1 } },";
  const auto [condition, pod, container, status] = GENERATE_COPY(table<std::string, std::string, std::string, int>({
      {"DiskPressure", "", kMostOfANode, 1},
      {"DiskPressure", tolerant, "", 1},
      {"DiskPressure", "priorityClassName: system-cluster-critical,", "", 0},
      {"PIDPressure", "", limited, 1},
      {"MemoryPressure", "", "", 1},
      {"MemoryPressure", "", "resources: { requests: { ephemeral-storage: 0 } },", 1},
      {"MemoryPressure", tolerant, "", 0},
      {"MemoryPressure", "", limited, 0},
  }));
  const std::string app = AppText{.replicas = 1, .pod = pod + " nodeName: a,", .container = container}.text();
  verdict_on(node_under(condition) + app, "no_pod_churn", "", status);
  verdict_on(node_under(condition, "False") + app, "no_pod_churn", "", 0);
}

TEST_CASE("a pressure condition keeps out scheduled pods, unless they tolerate its taint", "[library]") {
  const std::string reduce = GENERATE("--reduce on", "--reduce off");
  verdict_on(node_under("DiskPressure") + AppText{}.text(), "pods_get_scheduled", reduce, 1);
  verdict_on(node_under("DiskPressure") + node_text("b") + AppText{}.text(), "replicas_converge", reduce, 0);

  // Only its condition tells node a from the other.
  const std::string tainted =
      node_text("b", "", "taints: [{ key: node.kubernetes.io/disk-pressure, effect: NoSchedule }]");
  const std::string tolerant = AppText{.replicas = 1, .pod = "tolerations: [{ operator: Exists }],"}.text();
  verdict_on(tainted + tolerant, "no_pod_churn", reduce, 0);
  verdict_on(tainted + node_under("DiskPressure") + tolerant, "no_pod_churn", reduce, 1);
}

TEST_CASE("the fault node-pressure evicts all but critical pods, and passes", "[library]") {
  const std::string options = std::string("--fault node-pressure=1 --reduce ") + GENERATE("on", "off");
  const std::string nodes = node_text("a") + node_text("b");
  const std::string plain = nodes + AppText{.replicas = 1}.text();
  CHECK(times_taken(verdict_on(plain, "pods_terminate_gracefully", options, 1), "evict") == 1);
  verdict_on(plain, "replicas_converge", options, 0);
  verdict_on(plain, "no_pod_churn", options, 0);
  const AppText critical{.replicas = 1, .pod = "priorityClassName: system-node-critical,"};
  verdict_on(nodes + critical.text(), "no_pod_churn", "--fault node-pressure", 0);
  verdict_on(plain, "no_pod_churn", "--fault node-pressure", 1);
}

TEST_CASE("a scheduled pod is rejected for room only where the scheduler's count is off", "[library]") {
  const std::string reduce = GENERATE(" --reduce on", " --reduce off");
  const std::string jobs =
      node_text("a") + node_text("b") + batch_job("one", "", kMostOfANode) + batch_job("two", "", kMostOfANode);
  verdict_on(jobs, "scheduled_pods_fit", reduce, 0);
  verdict_on(jobs, "scheduled_pods_fit", "--set early_terminal_phase=true" + reduce, 1);
  verdict_on(jobs, "scheduled_pods_fit", "--fault api-error=1" + reduce, 1);

  const AppText pinned{.name = "pinned", .replicas = 1, .pod = "nodeName: a,", .container = kMostOfANode};
  const Json raced =
      verdict_on(node_text("a") + pinned.text() + batch_job("one", "", kMostOfANode), "scheduled_pods_fit", reduce, 1);
  CHECK_THAT(outcome_of(raced), Catch::Contains("A pod of one"));
}

TEST_CASE("finished pods are collected only beyond the threshold, which Jobs share", "[library]") {
  const std::string legacy = "--kubernetes 1.24 --set terminated_pod_gc_threshold=";
  const std::string one = batch_job("one", "completions: 2,");
  verdict_on(one, "job_keeps_its_count", legacy + "1", 1);
  verdict_on(one, "job_keeps_its_count", legacy + "2", 0);
  verdict_on(one + batch_job("two", ""), "job_keeps_its_count", legacy + "2", 1);
  verdict_on(batch_job("one", "completions: 3,"), "job_finishes", legacy + "0", 0);

  const std::string wide = batch_job("one", "completions: 3, parallelism: 2,");
  verdict_on(wide, "job_succeeds", "--set terminated_pod_gc_threshold=1", 0);
  verdict_on(wide, "backoff_limit_respected", "--set terminated_pod_gc_threshold=1", 0);
}

TEST_CASE("a rollout is incomplete only while its own pods are not all there", "[library]") {
  Folder folder;
  const std::string kind = GENERATE("Deployment", "StatefulSet", "DaemonSet");
  const std::string before = node_text("a") + AppText{.kind = kind, .replicas = 1}.text();
  const std::string update =
      "--event apply:" + folder.write("v2.yaml", AppText{.kind = kind, .replicas = 1, .image = "app:2"}.text());
  CHECK(verdict_on(before, "rollout_completes", update, 0).at("vacuous") == false);
  verdict_on(before, "rollout_completes", update + " --set unready_images=app:2", 1);
  verdict_on(before, "rollout_completes", update + " --fault api-error", 0);
}

}  // namespace
}  // namespace support
