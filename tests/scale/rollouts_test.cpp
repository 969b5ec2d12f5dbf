// Changes and losses on more nodes than can be searched whole.
#include "kube/bundles.hpp"
#include "support/folder.hpp"
#include "support/program.hpp"

namespace kr::kube::testing::bundles {
namespace {

std::string agent(const std::string& limits, const std::string& pod, const std::string& container, int version) {
  return fmt::format(R"(---
{{apiVersion: apps/v1, kind: DaemonSet, metadata: {{name: agent}}, spec: {{
  selector: {{matchLabels: {{app: agent}}}}, updateStrategy: {{rollingUpdate: {{{}}}}},
  template: {{metadata: {{labels: {{app: agent}}}}, spec: {{{} containers: [{{{} name: c, image: "agent:{}"}}]}}}}}}}}
)",
                     limits, pod, container, version);
}

std::string service(const std::string& name) {
  return fmt::format(
      "---\n{{apiVersion: v1, kind: Service, metadata: {{name: {0}}}, spec: {{selector: {{app: {0}}}, ports: [{{port: "
      "80}}]}}}}\n",
      name);
}

void roll_out(const std::string& limits, const std::string& pod, const std::string& container,
              const std::string& options, int status) {
  support::Folder folder;
  const std::string update = folder.write("new.yaml", agent(limits, pod, container, 2));
  CAPTURE(limits, pod, container, options);
  support::report_of(support::split(fmt::format(
                         "check - --remedies off --property rollout_completes --event apply:{} {}", update, options)),
                     status, {.input = fleet(9, 3) + agent(limits, pod, container, 1)});
}

}  // namespace

TEST_CASE("A DaemonSet's surge is blocked by its own old pod", "[scale]") {
  const std::string port = "ports: [{containerPort: 80, hostPort: 80}],";
  const std::string apart =
      "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
      "[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: agent}}}]}},";
  for (const bool surges : {true, false}) {
    const std::string limits = surges ? "maxSurge: 1, maxUnavailable: 0" : "maxUnavailable: 1";
    roll_out(limits, "", port, "", surges ? 1 : 0);
    roll_out(limits, apart, "", "", surges ? 1 : 0);
  }
}

TEST_CASE("From 1.21 a lost node holds up a DaemonSet's rollout", "[scale]") {
  roll_out("maxUnavailable: 1", "", "", "--fault node-loss=1", 1);
  roll_out("maxUnavailable: 1", "", "", "--fault node-loss=1 --kubernetes 1.20", 0);
  roll_out("maxUnavailable: 1", "", "", "--fault node-loss=1 --set cloud_deletes_lost_nodes=true", 0);
}

TEST_CASE("A DaemonSet's Service stays up through a rollout, unless all its pods may go at once", "[scale]") {
  support::Folder folder;
  const auto [limits, status] = GENERATE(table<std::string, int>({{"maxUnavailable: 1", 0}, {"maxUnavailable: 9", 1}}));
  support::report_of({"check", folder.write("old.yaml", fleet(9, 3) + agent(limits, "", "", 1) + service("agent")),
                      "--event", "apply:" + folder.write("new.yaml", agent(limits, "", "", 2)), "--property",
                      "services_stay_available", "--remedies", "off"},
                     status);
}

TEST_CASE("The least safe preStop sleep is found for a large cluster", "[scale]") {
  const support::Json report =
      support::report_of(support::split("solve - --for pre_stop_sleep --event drain:any"), 0,
                         {.input = fleet(30, 3) + replicated("web", 12, avoiding("web")) + service("web")});
  CHECK(report.at("solution").at("min") == 8000);
}

TEST_CASE("A large StatefulSet does not get over a lost node", "[scale]") {
  support::report_of(support::split("check - --remedies off --property replicas_converge --fault node-loss=1"), 1,
                     {.input = fleet(9, 3) + app("StatefulSet", "db", "replicas: 25,", "")});
}

}  // namespace kr::kube::testing::bundles
