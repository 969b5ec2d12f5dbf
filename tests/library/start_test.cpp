// --start: when events may happen, and that they always can in the end.
// KUBERACE_RANDOM_BUNDLES says how many random clusters to try, and KUBERACE_RANDOM_SEED where to begin.
#include "library/fixture.hpp"
#include "plain/dice.hpp"
#include "support/seeds.hpp"

namespace support {
namespace {

constexpr const char* kStartProperties = R"(import "kubernetes"
func has_happened(): bool { return user.applied.len() > 0 || exists n: Node { drain.has_cordoned(n) } }
func ready_pods(): int { return count p: Pod { healthy(p) } }
optional invariant waits_for_two { has_happened() && !old(has_happened()) implies old(ready_pods()) == 2 }
optional invariant need_not_wait { events_may_happen() }
optional reachable second_finds_one { user.applied.len() == 2 && ready_pods() == 1 }
optional reachable crashes_first { !has_happened() && exists p: Pod { exited(p) && pod[p].phase == Pending } }
optional liveness event_happens { eventually has_happened() }
)";

std::string autoscaled(int least, int most, const std::string& kind = "Deployment") {
  return fmt::format(R"(---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{ name: web }}
spec: {{ scaleTargetRef: {{ apiVersion: apps/v1, kind: {}, name: web }}, minReplicas: {}, maxReplicas: {} }}
)",
                     kind, least, most);
}

// A pod of the app web, as a dump has it.
std::string dumped_pod(const std::string& kind, int ordinal, const std::string& metadata, const std::string& node,
                       const std::string& status) {
  return fmt::format(R"(---
apiVersion: v1
kind: Pod
metadata: {{ {2} name: web-{1}, labels: {{ app: web }},
  ownerReferences: [{{ apiVersion: apps/v1, kind: {0}, name: web, controller: true }}] }}
spec: {{ {3} containers: [{{ name: c, image: "app:1" }}] }}
status: {{ {4} }}
)",
                     kind, ordinal, metadata, node.empty() ? "" : "nodeName: " + node + ",", status);
}

constexpr const char* kReadyStatus = "phase: Running, conditions: [{ type: Ready, status: 'True' }]";
constexpr const char* kCrashingStatus =
    "phase: Running, containerStatuses: [{ name: c, state: { waiting: { reason: CrashLoopBackOff } } }]";

void expect_at_start(const std::string& manifests, const std::string& property, const std::string& options,
                     int status) {
  Folder folder;
  verdict_on(manifests, property, folder.write("start.kr", kStartProperties) + " " + options, status);
}

TEST_CASE("an event waits for the apps, unless the start is empty", "[library]") {
  const AppText app{.kind = GENERATE("Deployment", "StatefulSet", "DaemonSet")};
  const std::string event = GENERATE("drain:any", "taint:a:repair:NoSchedule");
  const std::string manifests = node_text("a") + node_text("b") + app.text();
  expect_at_start(manifests, "waits_for_two", "--set detailed_pods=false --event " + event, 0);
  expect_at_start(manifests, "waits_for_two", "--start empty --event " + event, 1);
}

TEST_CASE("a settled start keeps a drain from racing an HPA's first scale-up", "[library]") {
  const std::string manifests = AppText{.replicas = 1}.text() + autoscaled(2, 2) + budget_text("maxUnavailable: 1");
  expect_at_start(manifests, "waits_for_two", "--event drain:any", 0);
}

TEST_CASE("faults do not wait for the apps, and neither does a second event", "[library]") {
  const std::string manifests = node_text("a") + AppText{.replicas = 1}.text();
  const std::string scale = "--event scale:Deployment/web=2 ";
  expect_at_start(manifests, "crashes_first", scale + "--fault container-crash=1", 0);
  expect_at_start(manifests, "second_finds_one", scale + "--event taint:a:repair:NoSchedule", 0);
}

TEST_CASE("a dump of a cluster at rest has come up already", "[library]") {
  const std::string second = GENERATE(dumped_pod("ReplicaSet", 1, "", "a", kReadyStatus),
                                      dumped_pod("ReplicaSet", 1, "", "a", kCrashingStatus));
  const std::string dump = node_text("a") + AppText{.kind = "ReplicaSet"}.text() + budget_text("minAvailable: 1") +
                           dumped_pod("ReplicaSet", 0, "", "a", kReadyStatus) + second;
  expect_at_start(dump, "need_not_wait", "--event drain:any", 0);
}

TEST_CASE("the start is the option's, or else the scenario's, and a trace keeps it", "[library]") {
  Folder folder;
  folder.write("web.yaml", AppText{}.text());
  folder.write("start.kr", kStartProperties);
  const auto scenario_with = [&](const std::string& start) {
    return folder.write("scenario.yaml", fmt::format(R"({{apiVersion: kuberace/v1, kind: Scenario, spec: {{{}
  manifests: [web.yaml], models: [start.kr], events: ["drain:any"], properties: [waits_for_two]}}}})",
                                                     start));
  };
  const std::string scenario = scenario_with("start: empty,");
  const std::string traces = std::filesystem::path(scenario).parent_path() / "traces";
  report_of({"check", scenario, "--start", "settled"}, 0);
  report_of({"check", scenario, "--trace-dir", traces}, 1);

  const std::string trace = traces + "/waits_for_two.json";
  CHECK(Json::parse(read_file(trace)).at("source").at("start") == "empty");
  report_of({"check", scenario_with("")}, 0);
  CHECK(run({"replay", trace}).status == 1);
  CHECK(run({"replay", trace, "--start", "settled"}).status == 0);

  CHECK_THAT(refusal_of({"check", scenario, "--start", "warm"}), Catch::Contains("settled"));
  CHECK_THAT(refusal_of({"check", scenario_with("start: warm,")}), Catch::Contains("settled"));
}

TEST_CASE("events do not wait for steps that a model has replaced", "[library]") {
  Folder folder;
  const std::string idle =
      folder.write("idle.kr", "import \"kubernetes\"\nreplace action kubelet.report_ready(p: Pod) when false {}");
  expect_at_start(AppText{.replicas = 1}.text(), "event_happens", idle + " --event drain:any", 0);
}

struct BrokenCluster {
  std::string manifests;
  std::string options;
};

std::string random_dump(plain::Dice& dice, const AppText& app) {
  std::string pods;
  for (int ordinal = 0; ordinal < 3; ++ordinal) {
    if (dice.one_in(2)) continue;
    const auto status = dice.pick<std::string>({kReadyStatus, kCrashingStatus, "phase: Running", "phase: Pending"});
    const std::string node = status == "phase: Pending" && dice.one_in(2) ? "" : dice.pick<std::string>({"a", "b"});
    const bool is_leaving = !node.empty() && dice.one_in(4);
    pods += dumped_pod(app.kind, ordinal, is_leaving ? "deletionTimestamp: '2025-01-01T00:00:00Z'," : "", node, status);
  }
  return pods;
}

std::string random_nodes(plain::Dice& dice) {
  const auto spec = dice.pick<std::string>({"", "", "unschedulable: true", "taints: [{ key: k, effect: NoExecute }]"});
  const auto condition = dice.pick<std::string>({"type: Ready, status: 'True'", "type: Ready, status: 'True'",
                                                 "type: Ready, status: Unknown", "type: DiskPressure, status: 'True'"});
  return node_text("a") + fmt::format(R"(---
apiVersion: v1
kind: Node
metadata: {{ name: b, labels: {{ kubernetes.io/hostname: b }} }}
spec: {{ {} }}
status: {{ allocatable: {{ cpu: 2, memory: 8Gi, pods: 110 }}, conditions: [{{ {} }}] }}
)",
                                      spec, condition);
}

BrokenCluster random_broken_cluster(plain::Dice& dice) {
  AppText app{.kind = dice.pick<std::string>({"Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"}),
              .replicas = static_cast<int>(dice.between(0, 2))};
  if (app.kind == "Deployment")
    app.spec = dice.pick<std::string>({"", "paused: true,", "strategy: { type: Recreate },"});
  if (app.kind == "StatefulSet") app.spec = dice.pick<std::string>({"", "podManagementPolicy: Parallel,"});
  app.pod = dice.pick<std::string>({"", "", "nodeName: b,", "nodeSelector: { disk: none },",
                                    "tolerations: [{ operator: Exists, effect: NoExecute, tolerationSeconds: 5 }],"});
  app.container = dice.pick<std::string>({"", "resources: { requests: { cpu: 1500m } },"});
  BrokenCluster cluster{random_nodes(dice) + app.text()};
  if (app.kind != "Deployment" && dice.one_in(2)) cluster.manifests += random_dump(dice, app);
  if (app.kind != "DaemonSet" && dice.one_in(3))
    cluster.manifests += autoscaled(static_cast<int>(dice.between(1, 2)), 2, app.kind);
  if (dice.one_in(3)) cluster.manifests += budget_text("maxUnavailable: 1");
  if (dice.one_in(4)) {
    cluster.manifests += fmt::format(
        "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: bare}}, spec: {{restartPolicy: {}, {} "
        "containers: [{{name: c, image: 'app:1'}}]}}}}\n",
        dice.pick<std::string>({"Always", "Never"}), app.pod);
  }
  const auto fault = dice.pick<std::string>({"image-pull", "container-crash", "node-reboot", "kubelet-restart",
                                             "node-outage", "node-pressure", "controller-restart", "api-error"});
  cluster.options = dice.pick<std::string>({"", "--set missing_images=app:1", "--set unready_images=app:1",
                                            "--autoscaler 1.34", "--fault node-loss=1", "--fault " + fault});
  if (!dice.one_in(3)) cluster.options += " --set detailed_pods=false";
  return cluster;
}

TEST_CASE("Slow: the wait for the apps is never for good, however broken the cluster", "[library]") {
  Folder folder;
  const std::string model = folder.write("start.kr", kStartProperties);
  const std::string newcomer = folder.write("new.yaml", AppText{.name = "new", .replicas = 0}.text());
  const std::uint32_t first = first_seed();
  const std::uint32_t count = from_environment("KUBERACE_RANDOM_BUNDLES", 30);
  std::uint32_t decided = 0;
  for (std::uint32_t seed = first; seed < first + count; ++seed) {
    plain::Dice dice(seed);
    const BrokenCluster cluster = random_broken_cluster(dice);
    const std::string command =
        fmt::format("check - {} --event apply:{} --property event_happens --remedies off --max-states 20000 {}", model,
                    newcomer, cluster.options);
    const Outcome outcome = run(split(command), {.input = cluster.manifests});
    INFO(seed << ": " << command << '\n' << cluster.manifests << outcome.out << outcome.err);
    CHECK((outcome.status == 0 || outcome.status == 3));
    decided += outcome.status == 0 ? 1 : 0;
  }
  CHECK(decided >= count * 2 / 3);
}

}  // namespace
}  // namespace support
