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

TEST_CASE("A large StatefulSet does not get over a lost node", "[scale]") {
  support::report_of(support::split("check - --remedies off --property replicas_converge --fault node-loss=1"), 1,
                     {.input = fleet(9, 3) + app("StatefulSet", "db", "replicas: 25,", "")});
}

}  // namespace kr::kube::testing::bundles
