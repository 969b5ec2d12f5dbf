// What the autoscaler and Karpenter cannot do, though a rougher model of them would.
#include "scale/running_clusters.hpp"
#include "support/program.hpp"

namespace kr::kube::testing::bundles {
namespace {

using Catch::Contains;
using support::Json;

constexpr const char* kScaler = "--autoscaler 1.34";
constexpr const char* kStays = "cluster-autoscaler.kubernetes.io/scale-down-disabled: 'true'";

Json outcome(const std::string& manifests, const std::string& property, const std::string& options, int status) {
  INFO(manifests << property << ' ' << options);
  const std::string command = fmt::format("check - --remedies off --threads 1 --property {} {}", property, options);
  return support::property_in(support::report_of(support::split(command), status, {.input = manifests}), property);
}

std::string why_none_goes(const std::string& manifests, const std::string& options = kScaler) {
  return outcome(manifests, "can_scale_down", options, 1)["note"];
}

std::string machine(int number, const std::string& cpu, const std::string& labels = "",
                    const std::string& annotations = "") {
  return object("v1", "Node",
                fmt::format("n{0}, labels: {{{1} kubernetes.io/hostname: n{0}}}, annotations: {{{2}}}", number, labels,
                            annotations),
                fmt::format("status: {{allocatable: {{cpu: {}, memory: 8Gi, pods: 110}}}}", cpu));
}

// A Deployment with a running pod on each of those nodes.
std::string deployed(const std::string& name, const std::string& image, const Numbers& nodes,
                     const std::string& pod_fields = "", const std::string& annotations = "") {
  const std::string fields =
      fmt::format("{} containers: [{{image: '{}', resources: {{requests: {{cpu: 100m}}}}}}],", pod_fields, image);
  const std::string metadata = fmt::format("annotations: {{{}}}, labels: {{app: {}", annotations, name);
  std::string text = object("apps/v1", "Deployment", name,
                            fmt::format("spec: {{replicas: {}, selector: {{matchLabels: {{app: {}}}}}, "
                                        "template: {{metadata: {{{}}}}}, {}}}}}",
                                        nodes.size(), name, metadata, pod_spec(fields)));
  for (const std::int64_t node : nodes) {
    text += pod(
        fmt::format("{}-h-{}, {}, pod-template-hash: h}}{}", name, node, metadata, owned_by("ReplicaSet", name + "-h")),
        fmt::format("{} nodeName: n{},", fields, node), fmt::format("status: {{phase: Running, {}}}, ", kReady));
  }
  return text;
}

std::string own_pods(const Numbers& nodes, const std::string& pod_fields = "", const std::string& annotations = "") {
  return deployed("scaler", "example.invalid/cluster-autoscaler:v1.34.0", nodes, pod_fields, annotations);
}

std::string pool_of(const std::string& requirements, const std::string& rest = "") {
  return object("karpenter.sh/v1", "NodePool", "main",
                fmt::format("{} spec: {{disruption: {{consolidateAfter: Never}}, "
                            "template: {{spec: {{expireAfter: Never, requirements: [{}]}}}}}}",
                            rest, requirements));
}

std::string one_of(const std::string& key, const std::string& values) {
  return fmt::format("{{key: {}, operator: In, values: [{}]}},", key, values);
}

// Nodes that take no other pod, and make the cluster too large to search whole.
std::string bystanders() {
  std::string text;
  for (int number = 10; number < 30; ++number) text += machine(number, "50m", "", kStays);
  return text;
}

}  // namespace

TEST_CASE("A node stays if its pods fit the others only in sum", "[scale]") {
  const auto beside = [](const std::string& cpu) {
    return machine(1, "4") + machine(2, "1", "", kStays) + machine(3, cpu, "", kStays) + running_on("a", "600m", {1}) +
           running_on("b", "600m", {1});
  };
  CHECK_THAT(why_none_goes(beside("500m")), Contains("do not all fit"));
  outcome(beside("600m"), "can_scale_down", kScaler, 0);
  outcome(beside("500m") + bystanders(), "can_scale_down", kScaler, 3);
  outcome(beside("600m") + bystanders(), "can_scale_down", kScaler, 0);
  const std::string shy = machine(1, "4") + machine(2, "1", "", kStays) + machine(3, "4", "", kStays) +
                          running_on("db", "100m", {3}) + running_on("a", "600m", {1}, avoiding("db"));
  why_none_goes(shy + running_on("b", "600m", {1}, avoiding("db")));
  outcome(shy + running_on("b", "600m", {1}), "can_scale_down", kScaler, 0);
}

TEST_CASE("A scale-down is no witness unless each pod has been given a place", "[scale]") {
  const std::string tight = machine(1, "8") + machine(2, "1", "", kStays) + machine(3, "1", "", kStays) +
                            running_on("a", "700m", {1}) + running_on("b", "700m", {1}) + running_on("c", "400m", {1});
  CHECK_THAT(outcome(tight, "can_scale_down", kScaler, 3)["note"].get<std::string>(), Contains("no way to place"));
  const std::string another = machine(4, "50m", "side: x,") + machine(5, "50m", "side: x,", kStays) +
                              running_on("d", "10m", {4}, "nodeSelector: {side: x},");
  CHECK_THAT(outcome(tight + another, "can_scale_down", kScaler, 0).dump(), Contains("n4 is deleted"));
}

TEST_CASE("A budget that keeps a node is named, and no request is blamed", "[scale]") {
  const std::string nodes = machine(1, "2") + machine(2, "2", "", kStays);
  const std::string evictable = "cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'";
  CHECK_THAT(why_none_goes(nodes + deployed("web", "web:1", {1}, "", evictable) + guarded("web", "minAvailable: 1")),
             Contains("budget web") && Contains("spec.minAvailable") && !Contains("requests"));
  CHECK_THAT(why_none_goes(nodes + deployed("web", "web:1", {1}) + guarded("web", "maxUnavailable: 1") +
                           guarded("again", "maxUnavailable: 1", "app: web")),
             Contains("not the only budget") && !Contains("requests"));
}

TEST_CASE("The autoscaler's own pod keeps its node as any other does", "[scale]") {
  const std::string rest = machine(1, "2") + machine(2, "2", "", kStays) + running_on("web", "100m", {2});
  CHECK_THAT(why_none_goes(rest + own_pods({1}, "", "cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'"), ""),
             Contains("n1 is kept by scaler-h-1"));
  why_none_goes(rest + own_pods({1}, "volumes: [{name: certs, hostPath: {path: /etc/ssl}}],"), "");
  outcome(rest + own_pods({1}), "can_scale_down", "", 0);
}

TEST_CASE("No node is added while the pod that adds them has none", "[scale]") {
  const bool is_karpenter = GENERATE(false, true);
  const std::string more = GENERATE(std::string(), bystanders());
  const auto with_pod_on = [&](std::int64_t node) {
    const std::string scaler = is_karpenter
                                   ? pool_of("") + deployed("nodes", "example.invalid/karpenter/controller:1", {node})
                                   : own_pods({node});
    return machine(1, "2") + machine(2, "150m", "", kStays) + running_on("web", "1500m", {1}) + scaler + more +
           (node == 1 ? running_on("filler", "100m", {2}) : "");
  };
  const std::string options = "--event drain:n1 --workload ReplicaSet/web --set scale_down_enabled=false";
  outcome(with_pod_on(1), "replicas_converge", options, 1);
  outcome(with_pod_on(2), "replicas_converge", options, 0);
}

TEST_CASE("The autoscaler neither removes nor copies a node that is in no group", "[scale]") {
  const std::string label = GENERATE("eks.amazonaws.com/compute-type: fargate,", "type: virtual-kubelet,");
  const std::string dump = machine(1, "2", label) + machine(2, "500m", "", kStays);
  CHECK_THAT(why_none_goes(dump + running_on("web", "100m", {1})), Contains("n1 is in none"));
  outcome(dump + running_on("web", "1", {1}), "replicas_converge", kScaler + std::string(" --event drain:n1"), 1);
}

TEST_CASE("A new node has only the labels that its whole pool has", "[scale]") {
  const auto drained = [](const std::string& second, int status) {
    const std::string pool = "eks.amazonaws.com/nodegroup: main,";
    outcome(machine(1, "2", pool + "disk: ssd,") + machine(2, "2", pool + second) + running_on("other", "1500m", {2}) +
                running_on("web", "1500m", {1}, "nodeSelector: {disk: ssd},"),
            "replicas_converge", kScaler + std::string(" --event drain:n1"), status);
  };
  drained("", 1);
  drained("disk: hdd,", 3);
  drained("disk: ssd,", 0);
}

TEST_CASE("An autoscaler that is told of no group changes none", "[scale]") {
  const auto scheduled = [](const std::string& flags, int status) {
    outcome(machine(1, "2", "pool: main,") + replicated("web", 2, requesting("cpu: 1500m")) + autoscaler(flags),
            "pods_get_scheduled", "", status);
  };
  scheduled("--cloud-provider=aws", 1);
  scheduled("--cloud-provider=aws, '--nodes=1:3:main'", 0);
  scheduled("--cloud-provider=clusterapi", 3);
  why_none_goes(replicated("web", 1) + autoscaler("--cloud-provider=aws"), "");
}

TEST_CASE("Karpenter launches nothing from a pool that is not Ready", "[scale]") {
  const auto drained = [](const std::string& type, const std::string& state, int status) {
    outcome(machine(1, "2", "karpenter.sh/nodepool: main,") + running_on("web", "1", {1}) +
                pool_of("", fmt::format("status: {{conditions: [{{type: {}, status: '{}'}}]}},", type, state)),
            "replicas_converge", "--event drain:n1", status);
  };
  drained("Ready", "False", 1);
  drained("Ready", "True", 0);
  drained("NodeRegistrationHealthy", "False", 3);
}

TEST_CASE("The system keeps some of the largest machine that a pool allows", "[scale]") {
  const std::string cpus = one_of("karpenter.k8s.aws/instance-cpu", "'2', '4'");
  const std::string memory = one_of("karpenter.k8s.aws/instance-memory", "'8192'");
  const auto scheduled = [](const std::string& requirement, const std::string& requests, int status) {
    outcome(pool_of(requirement) + replicated("web", 1, requesting(requests)), "pods_get_scheduled", "", status);
  };
  scheduled(cpus, "cpu: 4", 1);
  scheduled(cpus, "cpu: 3900m", 3);
  scheduled(cpus, "cpu: 3500m", 0);
  scheduled(cpus, "memory: 100Gi", 3);
  scheduled(memory, "memory: 8Gi", 1);
  scheduled(memory, "memory: 7Gi", 3);
  scheduled(memory, "memory: 4Gi", 0);
  scheduled("{key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ['8']}", "cpu: 6", 3);
}

TEST_CASE("A pool's kinds of machine decide its architectures", "[scale]") {
  const auto scheduled = [](const std::string& requirement, const std::string& architecture, int status) {
    outcome(pool_of(requirement) + replicated("web", 1, "nodeSelector: {kubernetes.io/arch: " + architecture + "},"),
            "pods_get_scheduled", "", status);
  };
  const std::string type = "node.kubernetes.io/instance-type";
  const std::string family = "karpenter.k8s.aws/instance-family";
  scheduled(one_of(type, "m5.large, g4dn.xlarge"), "arm64", 1);
  scheduled(one_of(type, "m5.large"), "amd64", 0);
  scheduled(one_of(family, "m5, c7gn"), "arm64", 0);
  scheduled(one_of(family, "m6g, a1"), "amd64", 1);
  scheduled(one_of(type, "Standard_D2s_v5"), "arm64", 3);
  scheduled(one_of("karpenter.k8s.aws/instance-category", "c, m"), "arm64", 0);
}

}  // namespace kr::kube::testing::bundles
