// What a user's own property or controller can read and write.
#include "library/fixture.hpp"

namespace support {
namespace {

constexpr const char* kOneOffJob = R"({apiVersion: batch/v1, kind: Job, metadata: {name: work},
  spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}})";

// The model has a property named `mine`.
Json verdict_of_mine(const std::string& manifests, const std::string& model, int status,
                     const std::string& options = "") {
  Folder folder;
  INFO(model);
  return verdict_on(manifests, "mine", folder.write("own.kr", "import \"kubernetes\"\n" + model) + " " + options,
                    status);
}

TEST_CASE("a field that a user's property reads is recorded", "[library]") {
  const auto [condition, options] = GENERATE(table<std::string, std::string>({
      {"pod[p].ready", ""},
      {"pod[p].warmed_up", ""},
      {"pod[p].failure == Crashed", "--fault container-crash=1"},
      {"pod[p].failure == Disrupted", "--event drain:any"},
      {"pod[p].ready && terminating(p)", "--event drain:any"},
  }));
  verdict_of_mine(kOneOffJob, fmt::format("reachable mine(p: Pod) {{ {} }}", condition), 0, options);
}

TEST_CASE("the caches that a user's property reads tell Ready pods from others", "[library]") {
  verdict_of_mine(AppText{.replicas = 1}.text(), "reachable mine { replicaset.seen(0, Ready) == 1 }", 0);
  verdict_of_mine(AppText{.kind = "DaemonSet"}.text(),
                  "reachable mine(p: Pod) { daemonset.pod_cache[p].standing == Ready }", 0);
}

TEST_CASE("a ReplicaSet that a user's controller scales down deletes the least advanced pod", "[library]") {
  const auto [kept, deleted] = GENERATE(table<std::string, std::string>({
      {"pod[p].node != none", "pod[p].node == none"},
      {"pod[p].phase == Running", "pod[p].phase == Pending"},
      {"pod[p].ready", "!pod[p].ready"},
  }));
  // Only a cache that is behind has the order wrong, so the operator either waits for the caches or does not.
  const auto model = [&, ahead = kept, behind = deleted](const std::string& wait) {
    return fmt::format(R"(
func is_ahead(p: Pod): bool {{ return active(p) && {} }}
func is_behind(p: Pod): bool {{ return active(p) && {} }}
controller operator {{
  action scale when app[0].replicas == 2 && exists p: Pod {{ is_ahead(p) }} && exists p: Pod {{ is_behind(p) }} {} {{
    app[0].replicas = 1
  }}
}}
invariant mine(p: Pod, q: Pod) {{ old(is_ahead(p)) && !active(p) implies !is_behind(q) }})",
                       ahead, behind, wait);
  };
  CHECK(verdict_of_mine(AppText{}.text(), model("after 10s"), 0).at("vacuous") == false);
  verdict_of_mine(AppText{}.text(), model(""), 1);
}

TEST_CASE("a user's function replaces the library's, for the library's own callers", "[library]") {
  const std::string app = node_text("a") + node_text("b") + AppText{.replicas = 1}.text();
  const std::string property = R"(invariant mine(p: Pod, n: Node) { occupies(p, n) implies nodes[n].name == "a" }
)";
  verdict_of_mine(app, property, 1);
  const std::string only_a =
      R"(replace func scheduler.feasible(p: Pod, n: Node): bool { return nodes[n].name == "a" })";
  CHECK(verdict_of_mine(app, property + only_a, 0).at("vacuous") == false);
}

TEST_CASE("a user's controller may ask for more replicas than any manifest does", "[library]") {
  Folder folder;
  const std::string model = folder.write("own.kr", R"(import "kubernetes"
controller operator { action scale when app[0].replicas == 1 { app[0].replicas = 2 } }
reachable mine { app[0].replicas == 2 }
liveness stays_at_one { eventually always count p: Pod { active(p) } == 1 })");
  const Setup app{.input = AppText{.kind = GENERATE("Deployment", "StatefulSet"), .replicas = 1}.text()};
  report_of(split("check - --property mine " + model), 0, app);
  CHECK(run(split("check - --strict --property stays_at_one " + model), app).status != 0);
}

}  // namespace
}  // namespace support
