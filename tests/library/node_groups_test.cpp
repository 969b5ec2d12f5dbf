// Which nodes the cluster autoscaler removes, and which groups it grows.
#include "library/scaler_fixture.hpp"

namespace support {
namespace {

using Catch::Contains;

std::string group_member(const std::string& name, bool stays, const std::string& size = "",
                         const std::string& ready = "True") {
  return fmt::format(R"(---
apiVersion: v1
kind: Node
metadata: {{ name: {0}, labels: {{ kubernetes.io/hostname: {0}, pool: main }},
  annotations: {{ cluster-autoscaler.kubernetes.io/scale-down-disabled: "{1}" }} }}
status: {{ allocatable: {{ {2} cpu: 2, memory: 8Gi, pods: 110 }}, conditions: [{{ type: Ready, status: "{3}" }}] }}
)",
                     name, stays, size, ready);
}

// A drain cuts its grace period short.
std::string slow_to_stop(const std::string& requests) {
  return AppText{.replicas = 1,
                 .pod = "terminationGracePeriodSeconds: 3600,",
                 .container = "resources: { limits: { " + requests + " } },"}
      .text();
}

void check_drain(const std::string& manifests, const std::string& options, bool drains) {
  verdict_on(manifests, "pods_terminate_gracefully", options, drains ? 1 : 0);
}

TEST_CASE("the autoscaler moves no pod to an empty node that it would remove", "[library]") {
  const std::string app = slow_to_stop("cpu: 100m") + group_member("a", false);
  check_drain(app + group_member("b", false), "--autoscaler 1.34", false);
  check_drain(app + group_member("b", false), "--autoscaler 1.27", true);
  check_drain(app + group_member("b", true), "--autoscaler 1.34", true);
}

TEST_CASE("a max_graceful_termination of 0s cuts no grace period short from autoscaler 1.29", "[library]") {
  const std::string manifests = group_member("a", false) + group_member("b", true) +
                                AppText{.replicas = 1, .pod = "terminationGracePeriodSeconds: 10,"}.text();
  check_drain(manifests, "--autoscaler 1.28 --set max_graceful_termination=0s", true);
  check_drain(manifests, "--autoscaler 1.29 --set max_graceful_termination=0s", false);
}

TEST_CASE("the autoscaler judges a node with GPUs by them alone", "[library]") {
  const std::string nodes =
      group_member("a", false, "nvidia.com/gpu: 4,") + group_member("b", true, "nvidia.com/gpu: 4,");
  check_drain(nodes + slow_to_stop("cpu: 1500m"), "--autoscaler 1.34", true);
  check_drain(nodes + slow_to_stop("nvidia.com/gpu: 3"), "--autoscaler 1.34", false);
  check_drain(nodes + slow_to_stop("nvidia.com/gpu: 3") +
                  program_text("cluster-autoscaler", "--scale-down-gpu-utilization-threshold=0.8"),
              "", true);
}

TEST_CASE("the autoscaler removes a dead node, which frees its StatefulSet", "[library]") {
  const std::string manifests = group_member("a", false, "", "Unknown") + group_member("b", true) +
                                AppText{.kind = "StatefulSet", .replicas = 1}.text() + R"(---
apiVersion: v1
kind: Pod
metadata: { name: web-0, labels: { app: web },
  ownerReferences: [{ apiVersion: apps/v1, kind: StatefulSet, name: web, controller: true, uid: x }] }
spec: { nodeName: a, containers: [{ name: c, image: "app:1" }] }
status: { phase: Running }
)";
  report_of({"check", "-", "--autoscaler", "1.34"}, 0, {.input = manifests});
  verdict_on(manifests, "replicas_converge", "--autoscaler 1.34 --set scale_down_unready_enabled=false", 1);
}

TEST_CASE("a pod that a group with no Nodes might take is undecided", "[library]") {
  const auto scheduled = [](const std::string& flags, const std::string& pool, int status) {
    const AppText app{.replicas = 1, .pod = "nodeSelector: { pool: " + pool + " },"};
    return verdict_on(group_member("a", false) + app.text() + program_text("cluster-autoscaler", flags),
                      "pods_get_scheduled", "", status);
  };
  scheduled("'--nodes=1:3:main'", "gpu", 1);
  scheduled("'--nodes=1:3:main', '--nodes=0:3:gpu'", "gpu", 3);
  scheduled("'--nodes=1:3:main', '--nodes=0:3:gpu'", "main", 0);
  scheduled("'--node-group-auto-discovery=asg:tag=x'", "gpu", 3);
}

TEST_CASE("nodes in each zone have a group that can grow", "[library]") {
  const AppText app{.pod =
                        "affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: "
                        "[{ topologyKey: zone, labelSelector: { matchLabels: { app: web } } }] } },"};
  const std::string manifests = node_text("a", "zone: x, pool: main,") +
                                node_text("b", "zone: z, pool: main,", "unschedulable: true") + app.text();
  const std::string options = "--autoscaler 1.34 --set scale_down_enabled=false";
  verdict_on(manifests, "pods_get_scheduled", options, 0);
  verdict_on(manifests, "pods_get_scheduled", options + " --set max_nodes_total=2", 1);
  const Json one_group = verdict_on(manifests + program_text("cluster-autoscaler", "'--nodes=1:3:main'"),
                                    "pods_get_scheduled", options, 3);
  CHECK_THAT(one_group.dump(), Contains("spans zones"));
  verdict_on(app.text(), "pods_get_scheduled", options + " --nodes 1", 0);
}

TEST_CASE("a taint whose reply is lost stays on a node that is needed again", "[library]") {
  const std::string manifests = group_member("a", false) + group_member("b", true) +
                                AppText{.replicas = 1, .container = cpu_request("1500m")}.text();
  verdict_on(manifests, "no_leaked_taint", "--autoscaler 1.25", 0);
  const Json leak = verdict_on(manifests, "no_leaked_taint", "--autoscaler 1.25 --fault api-error=1", 1);
  CHECK_THAT(steps_of(leak).dump(), Contains("gets no reply"));
}

TEST_CASE("an autoscaler's flag that matters and is not modelled leaves a pass in doubt", "[library]") {
  const auto scheduled = [](const std::string& flag, const std::string& options, int status) {
    verdict_on(group_member("a", false) + AppText{.replicas = 1}.text() + program_text("cluster-autoscaler", flag),
               "pods_get_scheduled", options, status);
  };
  scheduled("--force-ds=false, --v=4", "", 0);
  scheduled("--force-ds", "", 3);
  scheduled("'--cores-total=0:2'", "--ignore Deployment/controller", 0);
}

}  // namespace
}  // namespace support
