// What a kubelet admits beyond the scheduler's filters, and what of a pod's spec leaves a verdict in doubt.
#include "library/fixture.hpp"
#include "support/folder.hpp"

namespace support {
namespace {

std::string configured(const std::string& fields) {
  return fmt::format("---\n{{ apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration, {} }}\n", fields);
}

std::string with_sysctl(const std::string& name) {
  return fmt::format("securityContext: {{ sysctls: [{{ name: {}, value: '1' }}] }},", name);
}

std::string running_on_a(const std::string& name, const std::string& spec, const std::string& resources) {
  return fmt::format(R"(---
apiVersion: v1
kind: Pod
metadata: {{ name: {} }}
spec: {{ nodeName: a, {} containers: [{{ name: c, image: app, resources: {{ {} }} }}] }}
status: {{ phase: Running }}
)",
                     name, spec, resources);
}

TEST_CASE("a kubelet rejects the sysctls that are neither safe in its release nor allowed", "[library]") {
  const auto [sysctl, allowed, options, status] = GENERATE(table<std::string, std::string, std::string, int>({
      {"net.core.somaxconn", "", "", 1},
      {"net.core.somaxconn", "net.core.somaxconn", "", 0},
      {"net/core/somaxconn", "kernel.msg*, net.core.*", "", 0},
      {"net.core.somaxconn", "net.ipv4.*", "", 1},
      {"net.core.somaxconn", "", "--set allowed_unsafe_sysctls=net.*", 0},
      {"net.ipv4.tcp_keepalive_time", "", "--kubernetes 1.29", 0},
      {"net.ipv4.tcp_keepalive_time", "", "--kubernetes 1.28", 1},
      {"vm.max_map_count", "", "--set allowed_unsafe_sysctls=vm.*", 1},
  }));
  const std::string app = AppText{.replicas = 1, .pod = with_sysctl(sysctl)}.text();
  verdict_on(app + configured("allowedUnsafeSysctls: [" + allowed + "]"), "no_pod_churn", options, status);
}

TEST_CASE("a running pod shows that its sysctl is allowed", "[library]") {
  const std::string sysctl = with_sysctl("net.core.somaxconn");
  verdict_on(node_text("a") + AppText{.pod = sysctl}.text() + running_on_a("proof", sysctl, ""), "no_pod_churn", "", 0);
}

TEST_CASE("a DaemonSet that only takes room is in doubt if its pods would be rejected", "[library]") {
  const AppText agent{.kind = "DaemonSet", .name = "agent", .pod = with_sysctl("net.core.somaxconn")};
  const std::string text = agent.text() + AppText{.replicas = 1}.text();
  verdict_on(text, "scheduled_pods_fit", "--autoscaler 1.34 --reduce off", 3);
  verdict_on(text, "scheduled_pods_fit", "--autoscaler 1.34 --reduce off --set allowed_unsafe_sysctls=net.*", 0);
}

TEST_CASE("a DaemonSet's pods are followed beside an autoscaler", "[library]") {
  const AppText agent{.kind = "DaemonSet", .name = "agent", .pod = with_sysctl("net.core.somaxconn")};
  const std::string text = agent.text() + node_text("a") + node_text("b");
  verdict_on(text, "daemons_cover_nodes", "--autoscaler 1.34", 1);
  verdict_on(text, "daemons_cover_nodes", "--autoscaler 1.34 --set allowed_unsafe_sysctls=net.*", 0);
}

TEST_CASE("a kubelet rejects a pod for another system, which the scheduler does not see", "[library]") {
  const int replicas = GENERATE(1, 40);
  const std::string nodes = node_text("a", "kubernetes.io/os: linux,") + node_text("b", "kubernetes.io/os: windows,");
  const std::string linux_only = "os: { name: linux },";
  const std::string loose = nodes + AppText{.replicas = replicas, .pod = linux_only}.text();
  verdict_on(loose, "no_pod_churn", "", 1);
  verdict_on(loose, "no_pod_churn", "--kubernetes 1.23", 0);
  const AppText held{.replicas = replicas, .pod = linux_only + "nodeSelector: { kubernetes.io/os: linux },"};
  verdict_on(nodes + held.text(), "no_pod_churn", "", 0);
}

TEST_CASE("a critical pod is given room at the cost of the worst QoS class that will do", "[library]") {
  const std::string exact = "limits: { cpu: 900m, memory: 1Gi }";
  const std::string full =
      node_text("a") + running_on_a("guaranteed", "", exact) + running_on_a("burstable", "", "requests: { cpu: 900m }");
  const auto pinned = [](const std::string& priority, const std::string& cpu) {
    return AppText{.replicas = 1,
                   .pod = "nodeName: a, priorityClassName: '" + priority + "',",
                   .container = "resources: { requests: { cpu: " + cpu + " } },"}
        .text();
  };
  verdict_on(full + pinned("", "1"), "replicas_converge", "", 1);
  verdict_on(full + pinned("system-node-critical", "1"), "replicas_converge", "", 0);
  verdict_on(full + pinned("system-node-critical", "3"), "replicas_converge", "", 1);

  Folder folder;
  const std::string model = folder.write("spared.kr", R"(import "kubernetes"
invariant guaranteed_pods_stay(p: Pod) { spec(p).guaranteed implies unfinished(p) })");
  verdict_on(full + pinned("system-node-critical", "1"), "guaranteed_pods_stay", model, 0);
  verdict_on(full + pinned("system-node-critical", "2"), "guaranteed_pods_stay", model, 1);
}

TEST_CASE("maxPods and podsPerCore limit what the scheduler places", "[library]") {
  const std::string app = AppText{.replicas = 3}.text();
  verdict_on(app + configured("maxPods: 2"), "pods_get_scheduled", "--nodes 1", 1);
  verdict_on(app + configured("maxPods: 2"), "pods_get_scheduled", "--nodes 2", 0);
  verdict_on(app + configured("maxPods: 2"), "pods_get_scheduled", "--nodes 1 --set max_pods=3", 0);
  verdict_on(app + configured("maxPods: 2"), "pods_get_scheduled", "", 0);
  verdict_on(app + node_text("a") + configured("podsPerCore: 1"), "pods_get_scheduled", "", 1);
  verdict_on(app + node_text("a") + configured("podsPerCore: 2"), "pods_get_scheduled", "", 0);
}

TEST_CASE("a pod's own resources stand for its containers' from 1.34", "[library]") {
  const auto [whole, own, options, status] = GENERATE(table<std::string, std::string, std::string, int>({
      {"requests: { cpu: 16 }", "", "", 1},
      {"requests: { cpu: 16 }", "", "--kubernetes 1.33", 0},
      {"limits: { cpu: 16 }", "", "", 1},
      {"limits: { cpu: 16 }", "requests: { cpu: 1 }", "", 0},
      {"requests: { memory: 1Gi }", "requests: { cpu: 16 }", "", 1},
      {"requests: { cpu: 2 }", "requests: { cpu: 1 }", "", 0},
  }));
  const AppText app{.replicas = 1, .pod = "resources: { " + whole + " },", .container = "resources: { " + own + " },"};
  verdict_on(node_text("a") + app.text(), "pods_get_scheduled", options, status);
}

TEST_CASE("what a pod asks for that is not modelled is no pass, until it is accepted", "[library]") {
  const auto [pod, cause] = GENERATE(table<std::string, std::string>({
      {"readinessGates: [{ conditionType: example.com/up }],", "Deployment/web"},
      {"schedulingGates: [{ name: example.com/wait }],", "Deployment/web"},
      {"resourceClaims: [{ name: gpu, resourceClaimName: gpu }],", "ResourceClaim"},
      {"schedulerName: stork,", "Deployment/web"},
      {"runtimeClassName: kata,", "RuntimeClass/kata"},
      {"priorityClassName: gold,", "PriorityClass/gold"},
      {"volumes: [{ name: v, gcePersistentDisk: { pdName: data } }],", "PersistentVolume"},
  }));
  const std::string text = node_text("a") + AppText{.replicas = 1, .pod = pod}.text();
  verdict_on(text, "replicas_converge", "", 3);
  verdict_on(text, "replicas_converge", "--ignore " + cause, 0);
}

TEST_CASE("a budget blocks a drain under any scheduler", "[library]") {
  const std::string text = AppText{.pod = "schedulerName: stork,"}.text() + budget_text("minAvailable: 2");
  verdict_on(text, "drain_completes", "--event drain:any", 1);
}

TEST_CASE("what cannot change a verdict passes under --strict", "[library]") {
  const AppText app{.pod = "priorityClassName: gold, schedulerName: default-scheduler, hostUsers: false,"};
  const std::string settings = configured("evictionHard: { memory.available: 1Gi }, topologyManagerPolicy: none");
  verdict_on(app.text() + settings, "replicas_converge", "--strict", 0);
  verdict_on(app.text() + configured("topologyManagerPolicy: restricted"), "replicas_converge", "", 3);
}

}  // namespace
}  // namespace support
