// A StatefulSet's order of scale-down, its maxUnavailable and its first ordinal.
#include "library/fixture.hpp"

namespace support {
namespace {

AppText stateful_set(int replicas, const std::string& spec = "", const std::string& image = "app:1") {
  return {.kind = "StatefulSet", .name = "db", .replicas = replicas, .image = image, .spec = spec};
}

std::string dumped_member(int ordinal, bool is_ready) {
  return fmt::format(R"(---
apiVersion: v1
kind: Pod
metadata: {{ name: db-{}, labels: {{ app: db }},
  ownerReferences: [{{ apiVersion: apps/v1, kind: StatefulSet, name: db, uid: u, controller: true }}] }}
spec: {{ nodeName: a, containers: [{{ name: c, image: "app:1" }}] }}
status: {{ phase: Running, {} }}
)",
                     ordinal,
                     is_ready ? "conditions: [{ type: Ready, status: 'True' }]"
                              : "containerStatuses: [{ name: c, state: { waiting: { reason: CrashLoopBackOff } } }]");
}

TEST_CASE("under OrderedReady, two surplus pods that are not Ready hold each other up", "[library]") {
  const auto check = [](const std::string& spec, bool second_is_ready, bool third_is_ready, int status) {
    const std::string dump = node_text("a") + stateful_set(3, spec).text() + dumped_member(0, true) +
                             dumped_member(1, second_is_ready) + dumped_member(2, third_is_ready);
    verdict_on(dump, "replicas_converge", "--event scale:sts/db=1", status);
  };
  check("", false, false, 1);
  check("", true, false, 0);
  check("", false, true, 0);
  check("podManagementPolicy: Parallel,", false, false, 0);
}

TEST_CASE("from 1.35.0 to 1.35.3 a broken old pod blocks its own replacement, even under Parallel", "[library]") {
  Folder folder;
  const std::string parallel = "podManagementPolicy: Parallel,";
  const auto [release, status] = GENERATE(table<std::string, int>(
      {{"1.34.0", 0}, {"1.35.0", 1}, {"v1.35.3-gke.1", 1}, {"1.35.4", 0}, {"1.35", 0}, {"1.36.0", 0}}));
  const std::string mend = folder.write("new.yaml", stateful_set(1, parallel).text());
  verdict_on(stateful_set(1, parallel, "bad").text(), "rollout_completes",
             fmt::format("--set unready_images=bad --event apply:{} --kubernetes {}", mend, release), status);
}

TEST_CASE("a StatefulSet's maxUnavailable counts only where its gate is on", "[library]") {
  Folder folder;
  const std::string policy = GENERATE("OrderedReady", "Parallel");
  const auto check = [&](const std::string& amount, const std::string& options, int status) {
    const std::string spec = fmt::format(
        "podManagementPolicy: {}, updateStrategy: {{ rollingUpdate: {{ maxUnavailable: {} }} }},", policy, amount);
    const std::string update = folder.write("new.yaml", stateful_set(3, spec, "app:2").text());
    verdict_on(node_text("a") + stateful_set(3, spec).text(), "replicas_stay_available",
               "--event apply:" + update + " " + options, status);
  };
  check("2", "", 0);
  check("2", "--kubernetes 1.35.1", 1);
  check("2", "--kubernetes 1.35.1 --set max_missing_replicas=2", 0);
  check("50%", "--set stateful_max_unavailable_enabled=true", 0);
}

TEST_CASE("a StatefulSet's first ordinal names its pods", "[library]") {
  const std::string manifests = stateful_set(1, "ordinals: { start: 5 },").text();
  report_of(split("check - --strict"), 0, {.input = manifests});
  CHECK_THAT(steps_of(verdict_on(manifests, "pod_creation_rate", "--set max_pod_creations=0", 1)).dump(),
             Catch::Contains("creates db-5"));
}

TEST_CASE("what an app would adopt, or clash with, leaves it in doubt", "[library]") {
  const auto pod = [](const std::string& name, const std::string& app) {
    return fmt::format(
        "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {}, labels: {{app: {}}}}}, "
        "spec: {{containers: [{{name: c, image: app}}]}}}}\n",
        name, app);
  };
  std::string replica_set = AppText{.kind = "ReplicaSet", .replicas = 1}.text();
  replica_set.replace(replica_set.find("name: web"), std::string_view("name: web").size(),
                      "name: old, labels: { app: web }");
  const std::string deployment = AppText{.replicas = 1}.text();
  const auto check = [](const std::string& manifests, int status) {
    verdict_on(manifests, "replicas_converge", "", status);
  };
  check(replica_set + pod("p", "web"), 3);
  check(deployment + replica_set, 3);
  check(deployment + pod("p", "web"), 0);
  check(stateful_set(1).text() + pod("db-0", "other"), 3);
  check(stateful_set(1).text() + pod("debug", "db"), 0);
}

}  // namespace
}  // namespace support
