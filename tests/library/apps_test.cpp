// Deployments, StatefulSets and DaemonSets under rollouts, events and faults.
#include "library/fixture.hpp"

namespace support {
namespace {

using Catch::Contains;

// Checks one property while the manifests in `next` are applied, with a model of our own if there is one.
Json during_rollout(const AppText& before, const AppText& next, const std::string& property, const std::string& options,
                    int status, const std::string& model = "") {
  Folder folder;
  const std::string own = model.empty() ? "" : folder.write("own.kr", "import \"kubernetes\"\n" + model);
  const std::string event = "--event apply:" + folder.write("applied.yaml", next.text());
  return verdict_on(before.text(), property, fmt::format("{} {} {}", own, event, options), status);
}

AppText updated(AppText app) {
  app.image = "app:2";
  return app;
}

TEST_CASE("healthy apps pass every default property, whatever happens to them", "[library]") {
  Folder folder;
  const AppText app{.kind = GENERATE("Deployment", "StatefulSet", "DaemonSet")};
  const Words disturbances{"", "--event apply:" + folder.write("v2.yaml", updated(app).text()),
                           "--event drain:any --kubernetes 1.18", "--event delete:" + app.kind + "/web",
                           "--fault container-crash=1"};
  for (const std::string& options : disturbances) {
    INFO(app.kind << ' ' << options);
    CHECK(report_of(Words{"check", "-"} + split(options), 0, {.input = app.text()}).at("limits_reached").empty());
  }
}

TEST_CASE("a rolling update keeps within its surge and its floor, and uses both", "[library]") {
  const AppText app{.spec = "strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 1 } },"};
  const std::string model = R"(
const old_template = 0
func serving(): int { return count p: Pod { healthy(p) } }
invariant within_surge { count p: Pod { active(p) } <= 4 && replica_set_size[0] + replica_set_size[1] <= 3 }
reachable surges { replica_set_size[0] + replica_set_size[1] == 3 }
invariant keeps_one { old(serving()) >= 1 && old(replicaset.seen(old_template, Ready)) == 2 implies serving() >= 1 }
invariant keeps_two { old(serving()) == 2 implies serving() >= 2 }
)";
  during_rollout(app, updated(app), "within_surge", "", 0, model);
  during_rollout(app, updated(app), "surges", "", 0, model);
  during_rollout(app, updated(app), "keeps_one", "", 0, model);
  during_rollout(app, updated(app), "keeps_two", "", 1, model);
}

TEST_CASE("a new count in the middle of a rollout is shared among the ReplicaSets in proportion", "[library]") {
  // The rollout sticks at 2 old and 1 new. With 4 replicas there is room for 5: 2/3 of that is 3, and 1/3 is 2.
  const AppText app{.spec = "strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } },"};
  const std::string model = R"(
func sizes(a: int, b: int): bool { return replica_set_size[0] == a && replica_set_size[1] == b }
invariant shared { old(sizes(2, 1) && app[0].replicas == 4 && deployment.sized_for[0] == 2) implies sizes(2, 1) || sizes(3, 2) }
)";
  const std::string options =
      "--event scale:Deployment/web=4 --set unready_images=app:2 --set max_replicas=4 --nodes 1 --set "
      "detailed_pods=false";
  CHECK(during_rollout(app, updated(app), "shared", options, 0, model).at("vacuous") == false);
}

TEST_CASE("an app that is deleted and made again does not wait for its old pods", "[library]") {
  const AppText app{.kind = GENERATE("Deployment", "DaemonSet"), .replicas = 1};
  Folder folder;
  const std::string own =
      folder.write("own.kr", "import \"kubernetes\"\nreachable two { count p: Pod { active(p) } == 2 }");
  const std::string events = fmt::format(" --nodes 1 --event delete:{}/web --event apply:{}", app.kind,
                                         folder.write("again.yaml", app.text()));
  verdict_on(app.text(), "two", own + events, 0);
  verdict_on(app.text(), "replicas_converge", events, 0);
}

TEST_CASE("Recreate never has two templates running, and a rolling update does", "[library]") {
  const std::string model = R"(
invariant apart { !exists p: Pod, q: Pod { unfinished(p) && unfinished(q) && pods[p].workload != pods[q].workload } }
)";
  const AppText recreated{.replicas = 1, .spec = "strategy: { type: Recreate },"};
  during_rollout(recreated, updated(recreated), "apart", "", 0, model);
  during_rollout({.replicas = 1}, updated({.replicas = 1}), "apart", "", 1, model);
}

TEST_CASE("a rollout to an image that never becomes Ready does not converge", "[library]") {
  const AppText app{.kind = GENERATE("Deployment", "StatefulSet", "DaemonSet")};
  const std::string broken = GENERATE("unready_images", "missing_images");
  during_rollout(app, updated(app), "replicas_converge", "--set " + broken + "=app:2", 1);
}

TEST_CASE("mending the template frees a Deployment, but not an ordered StatefulSet", "[library]") {
  const std::string broken = "--set unready_images=app:1";
  during_rollout({}, updated({}), "replicas_converge", broken, 0);
  const AppText ordered{.kind = "StatefulSet"};
  during_rollout(ordered, updated(ordered), "replicas_converge", broken, 1);
  const AppText parallel{.kind = "StatefulSet", .spec = "podManagementPolicy: Parallel,"};
  during_rollout(parallel, updated(parallel), "replicas_converge", broken, 0);
}

TEST_CASE("a rollback comes after its rollout", "[library]") {
  Folder folder;
  const std::string rollout = "--event apply:" + folder.write("v2.yaml", updated({}).text());
  const std::string rollback = "--event apply:" + folder.write("v1.yaml", AppText{}.text());
  verdict_on(AppText{}.text(), "replicas_converge", rollout + " " + rollback + " --set missing_images=app:2", 0);
}

TEST_CASE("a Deployment that is created paused makes no pods", "[library]") {
  CHECK_THAT(outcome_of(verdict_on(AppText{.spec = "paused: true,"}.text(), "replicas_converge", "", 1)),
             Contains("0 of 2"));
}

TEST_CASE("a pod that is stuck in a dump stays so, unless it is replaced or said to recover", "[library]") {
  const auto [phase, reason] =
      GENERATE(table<std::string, std::string>({{"Running", "CrashLoopBackOff"}, {"Pending", "ErrImagePull"}}));
  const std::string dump = AppText{.kind = "StatefulSet", .replicas = 1}.text() + fmt::format(R"(---
apiVersion: v1
kind: Pod
metadata: {{ name: web-0, labels: {{ app: web }}, ownerReferences: [{{ kind: StatefulSet, name: web, controller: true }}] }}
spec: {{ nodeName: a, containers: [{{ name: c, image: "app:1" }}] }}
status: {{ phase: {}, containerStatuses: [{{ name: c, state: {{ waiting: {{ reason: {} }} }} }}] }}
)",
                                                                                              phase, reason);
  verdict_on(dump, "replicas_converge", "", 1);
  verdict_on(dump, "replicas_converge", "--set stuck_pods_recover=true", 0);
  verdict_on(dump, "replicas_converge", "--event delete:Pod/web-0", 0);
}

TEST_CASE("pods below a StatefulSet's partition keep their template", "[library]") {
  const AppText app{.kind = "StatefulSet", .spec = "updateStrategy: { rollingUpdate: { partition: 1 } },"};
  const std::string model = R"(
func is_new(ordinal: int): bool { return exists p: Pod { active(p) && pods[p].workload == 1 && pods[p].ordinal == ordinal } }
liveness only_the_last { eventually always is_new(1) && !is_new(0) }
)";
  during_rollout(app, updated(app), "only_the_last", "", 0, model);
  during_rollout(app, updated(app), "replicas_converge", "", 0);
}

TEST_CASE("a DaemonSet that surges cannot get past its own host port", "[library]") {
  const AppText app{.kind = "DaemonSet", .container = "ports: [{ containerPort: 80, hostPort: 80 }],"};
  AppText surging = updated(app);
  surging.spec = "updateStrategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } },";
  during_rollout(app, updated(app), "replicas_converge", "", 0);
  during_rollout(app, surging, "replicas_converge", "", 1);
}

TEST_CASE("scaling converges unless the new count does not fit", "[library]") {
  const AppText app{.kind = GENERATE("Deployment", "StatefulSet", "ReplicaSet"),
                    .replicas = 1,
                    .container = "resources: { requests: { cpu: 1 } },"};
  const std::string manifests = node_text("a") + app.text();
  const std::string scale = "--event scale:" + app.kind + "/web=";
  verdict_on(manifests, "replicas_converge", scale + "0", 0);
  verdict_on(manifests, "replicas_converge", scale + "2", 0);
  CHECK_THAT(outcome_of(verdict_on(manifests, "replicas_converge", scale + "3", 1)), Contains("2 of 3"));
}

TEST_CASE("a lost node holds a StatefulSet's pod until its Node is deleted", "[library]") {
  const std::string loss = "--fault node-loss=1";
  const std::string stateful = AppText{.kind = "StatefulSet", .replicas = 1}.text();
  verdict_on(AppText{.replicas = 1}.text(), "replicas_converge", loss, 0);
  verdict_on(stateful, "replicas_converge", loss, 1);
  verdict_on(stateful, "replicas_converge", loss + " --set cloud_deletes_lost_nodes=true", 0);
}

TEST_CASE("a NoExecute taint moves pods, and a NoSchedule one only keeps them out", "[library]") {
  const std::string running = node_text("a") + R"(---
apiVersion: v1
kind: Pod
metadata: { name: solo }
spec: { nodeName: a, containers: [{ name: c, image: app }] }
status: { phase: Running }
)";
  CHECK(verdict_on(running, "pods_terminate_gracefully", "--event taint:a:k:NoSchedule", 3).at("vacuous"));
  verdict_on(running, "pods_terminate_gracefully", "--event taint:a:k:NoExecute", 0);
  verdict_on(node_text("a") + AppText{}.text(), "replicas_converge", "--event taint:a:k=v:NoExecute", 1);
  verdict_on(node_text("a") + node_text("b") + AppText{}.text(), "replicas_converge", "--event taint:a:k=v:NoExecute",
             0);
}

TEST_CASE("apps recover from restarts, failed requests and endless crashes", "[library]") {
  const AppText app{.kind = GENERATE("Deployment", "StatefulSet", "DaemonSet"), .replicas = 1};
  const std::string fault = GENERATE("controller-restart=1", "api-error=2", "container-crash");
  verdict_on(app.text(), "replicas_converge", "--fault " + fault, 0);
}

TEST_CASE("the autoscaler lifts its taint after a restart or a cloud error, unless that request fails", "[library]") {
  const std::string app = AppText{.replicas = 1}.text();
  verdict_on(app, "no_leaked_taint", "--autoscaler 1.34 --fault controller-restart=1", 0);
  verdict_on(app, "no_leaked_taint", "--autoscaler 1.34 --fault cloud-error=1", 0);
  verdict_on(app, "no_leaked_taint", "--autoscaler 1.34 --fault cloud-error=1 --fault api-error=1", 1);
}

TEST_CASE("Slow: following every step of a pod changes no verdict", "[library]") {
  Folder folder;
  const int replicas = GENERATE(1, 2);
  const std::string manifests = AppText{.replicas = replicas}.text() + budget_text("minAvailable: 1");
  const auto verdicts = [&](const std::string& options) {
    const Json report =
        Json::parse(run(split("check - --format json --remedies off " + options), {.input = manifests}).out);
    std::map<std::string, std::string> found;
    for (const Json& property : report.at("properties")) found[property.at("name")] = property.at("verdict");
    return found;
  };
  const Words disturbances{"--event apply:" + folder.write("v2.yaml", updated({}).text()),
                           "--event drain:any",
                           "--event drain:any --set drain_delay=0s",
                           "--event drain:any --nodes 1",
                           "--event delete:Node/node-1",
                           replicas == 1 ? "--event taint:node-1:k:NoExecute" : "--event taint:node-1:k:NoSchedule",
                           "--autoscaler 1.18"};
  for (const std::string& options : disturbances) {
    INFO(manifests << options);
    CHECK(verdicts(options) == verdicts(options + " --set detailed_pods=true"));
  }
}

}  // namespace
}  // namespace support
