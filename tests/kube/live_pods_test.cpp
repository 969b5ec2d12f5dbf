// What a dump's pods show that their templates do not.
#include "kube/bundles.hpp"
#include "kube/objects/cluster.hpp"
#include "support/program.hpp"

namespace kr::kube::testing::bundles {
namespace {

constexpr const char* kIsReady = "phase: Running, conditions: [{type: Ready, status: 'True'}]";

struct LivePod {
  std::string labels{};
  std::string status = kIsReady;
  std::string fields{};
  std::string created = "2026-03-01T00:00:00Z";
};

// A StatefulSet with db-0 on n1 and db-1 on n2, of three nodes.
std::string database(const LivePod& first, const LivePod& second = {}) {
  std::string text = fleet(3) + app("StatefulSet", "db", "replicas: 2, podManagementPolicy: Parallel,");
  int ordinal = 0;
  for (const LivePod& each : {first, second}) {
    text +=
        pod(fmt::format("db-{}, creationTimestamp: '{}', labels: {{{} app: db, tier: all}}{}", ordinal, each.created,
                        each.labels, owned_by("StatefulSet", "db")),
            fmt::format("{} nodeName: n{},", each.fields, ordinal + 1), fmt::format("status: {{{}}}, ", each.status));
    ++ordinal;
  }
  return text;
}

std::string heartbeat_at(const std::string& time) {
  return object(
      "v1", "Node", "clock",
      fmt::format("status: {{conditions: [{{type: Ready, status: 'True', lastHeartbeatTime: '{}'}}]}}", time));
}

std::string unready_since(const std::string& time) {
  return fmt::format("phase: Running, conditions: [{{type: Ready, status: 'False', lastTransitionTime: '{}'}}]", time);
}

int status_of_drain(const std::string& text, const std::string& node) {
  support::Folder folder;
  return support::run({"check", folder.write("dump.yaml", text), "--event", "drain:" + node, "--remedies", "off"})
      .status;
}

bool is_first_stuck(const std::string& text) { return load_text(text).cluster->workloads.at(0).present.at(0).stuck; }

}  // namespace

TEST_CASE("A budget goes by each live pod's own labels", "[kube]") {
  const std::string dump = database({.labels = "role: primary,"}, {.labels = "role: replica,"});
  const std::string primary = dump + guarded("primary", "minAvailable: 1", "role: primary");
  CHECK(status_of_drain(primary, "n1") == 1);
  CHECK(status_of_drain(primary, "n2") == 0);
  const std::string others =
      dump +
      object(
          "policy/v1", "PodDisruptionBudget", "others",
          "spec: {minAvailable: 1, selector: {matchExpressions: [{key: role, operator: NotIn, values: [primary]}]}}");
  CHECK(status_of_drain(others, "n1") == 0);
  CHECK(status_of_drain(others, "n2") == 1);
}

TEST_CASE("An affinity that reads a live pod's own label leaves its workload in doubt", "[kube]") {
  const std::string shy = replicated("web", 1,
                                     "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
                                     "[{topologyKey: zone, labelSelector: {matchLabels: {role: primary}}}]}},");
  const Subject subject = load_text(database({.labels = "role: primary,"}) + shy);
  REQUIRE(subject.doubts.size() == 1);
  CHECK(subject.doubts[0].workloads.at(0).name == "web");
  CHECK(load_text(database({.labels = "role: replica,"}) + shy).doubts.empty());
}

TEST_CASE("What admission has added to a live pod leaves its workload in doubt", "[kube]") {
  const std::string fields =
      GENERATE(avoiding("db"), spreading("db", "zone"), on_port(80), std::string("tolerations: [{operator: Exists}],"),
               std::string("terminationGracePeriodSeconds: 900,"),
               std::string("tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists}],"),
               std::string("readinessGates: [{conditionType: example.com/registered}],"));
  const Subject subject = load_text(database({.fields = fields}));
  REQUIRE_FALSE(subject.doubts.empty());
  CHECK(subject.doubts[0].workloads.at(0).name == "db");
  CHECK(load_text(database({.fields = "tolerations: [{key: on-no-node, operator: Exists}],"})).doubts.empty());
}

TEST_CASE("An affinity to a pod that only takes room is in doubt", "[kube]") {
  const std::string dump = fleet(2) + pod("etcd-n1, labels: {app: etcd}" + owned_by("Node", "n1"), "nodeName: n1,");
  CHECK(load_text(dump + replicated("web", 1, avoiding("etcd"))).doubts.size() == 1);
  CHECK(load_text(dump + replicated("web", 1, following("etcd"))).doubts.size() == 1);
  CHECK(load_text(dump + replicated("web", 1, avoiding("web"))).doubts.empty());
}

TEST_CASE("A finished pod that is left out can still hold up a drain", "[kube]") {
  const auto finished = [](const std::string& metadata) {
    return database({}) + guarded("db", "maxUnavailable: 1") +
           pod("done, " + metadata, "nodeName: n3,", "status: {phase: Succeeded}, ");
  };
  CHECK(status_of_drain(finished("labels: {app: db}" + owned_by("Workflow", "nightly")), "n1") == 3);
  CHECK(status_of_drain(finished("labels: {app: other}" + owned_by("Workflow", "nightly")), "n1") == 0);
  CHECK(status_of_drain(finished("finalizers: [example.com/audit]"), "n3") == 3);
}

TEST_CASE("A container that no kubelet would start is in doubt", "[kube]") {
  for (const char* image : {"'web:'", "Acme/web", "'web:<no value>'", "'${IMAGE}'"})
    CHECK(load_text(replicated("web", 1, running(image))).doubts.size() == 1);
  for (const char* image : {"'Registry.example:5000/a_b/web:V1.2-rc'", "'web@sha256:00'"})
    CHECK(load_text(replicated("web", 1, running(image))).doubts.empty());
  CHECK(load_text(replicated("web", 1, "securityContext: {runAsNonRoot: true, runAsUser: 0},")).doubts.size() == 1);
}

TEST_CASE("What kubectl would refuse or merge is not simply applied", "[kube]") {
  const auto claiming = [](const std::string& size, const std::string& more) {
    return app("StatefulSet", "db",
               fmt::format("replicas: {}, volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {{{} accessModes: "
                           "[ReadWriteOnce], resources: {{requests: {{storage: {}}}}}}}}}],",
                           more.empty() ? 2 : 1, more, size));
  };
  CHECK(refusal_of([&] { load_with_update(claiming("1Gi", ""), claiming("2Gi", "")); }).code == "bad-event");
  CHECK_NOTHROW(load_with_update(claiming("1Gi", "volumeMode: Filesystem,"), claiming("1024Mi", "")));

  std::string patched = replicated("web", 1, "nodeSelector: {pool: old},");
  patched.insert(
      patched.find("name: web"),
      R"(annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}}'}, )");
  CHECK(load_with_update(patched, replicated("web", 1, "nodeSelector: {disk: ssd},")).doubts.size() == 1);
  CHECK(load_with_update(patched, replicated("web", 2, "nodeSelector: {pool: old},")).doubts.empty());
}

TEST_CASE("A finished Job's pod stops a budget that needs to know the scale", "[kube]") {
  const std::string dump = database({}) + pod("migrate-x, labels: {app: db}" + owned_by("Job", "migrate"), "",
                                              "status: {phase: Succeeded}, ");
  CHECK(status_of_drain(dump + guarded("db", "maxUnavailable: 1"), "n1") == 1);
  CHECK(status_of_drain(dump + guarded("db", "minAvailable: 1"), "n1") == 0);
  CHECK(status_of_drain(database({}) + guarded("db", "maxUnavailable: 1"), "n1") == 0);
}

TEST_CASE("A pod that has long been unready stays so", "[kube]") {
  const std::string old_trouble = database({.status = unready_since("2026-03-02T00:00:00Z")});
  CHECK(is_first_stuck(old_trouble));
  CHECK(is_first_stuck(old_trouble + heartbeat_at("2026-03-02T01:00:00Z")));
  CHECK_FALSE(is_first_stuck(old_trouble + heartbeat_at("2026-03-02T00:01:00Z")));
  CHECK(status_of_drain(old_trouble + guarded("db", "minAvailable: 1"), "n2") == 1);

  const std::string young = database({.status = unready_since("2026-03-01T00:00:05Z")});
  CHECK(load_text(young).doubts.size() == 1);
  CHECK(load_text(young + heartbeat_at("2026-03-01T00:00:30Z")).doubts.empty());
}

TEST_CASE("A pod that has long been Terminating is a doubt, even if it has finished", "[kube]") {
  const std::string dump = database({}) + pod("done, deletionTimestamp: '2026-03-02T00:00:00Z'", "nodeName: n3,",
                                              "status: {phase: Failed}, ");
  CHECK(load_text(dump + heartbeat_at("2026-03-03T00:00:00Z")).doubts.size() == 1);
  CHECK(load_text(dump + heartbeat_at("2026-03-02T00:01:00Z")).doubts.empty());
}

TEST_CASE("A pod keeps its room though its owner is left out", "[kube]") {
  const std::string large = requesting("cpu: 1500m");
  const std::string running = fmt::format("status: {{{}}}, ", kIsReady);
  std::string deleted = app("ReplicaSet", "old", "", large);
  deleted.insert(deleted.find("name: old"), "deletionTimestamp: '2026-03-01T00:00:00Z', ");
  const std::string dump =
      fleet(2) + deleted + app("ReplicaSet", "web", "", large) +
      pod("web-x, labels: {app: web, tier: all}" + owned_by("ReplicaSet", "web"), large + "nodeName: n1,", running);
  CHECK(status_of_drain(dump, "n1") == 0);
  CHECK(status_of_drain(dump + pod("old-x" + owned_by("ReplicaSet", "old"), large + "nodeName: n2,", running), "n1") ==
        1);
}

TEST_CASE("A crash loop that is dumped between two restarts is one", "[kube]") {
  const auto restarted = [](int count, const std::string& hour) {
    return database({.status = fmt::format(
                         "{0}, containerStatuses: [{{restartCount: {1}, state: {{running: {{}}}}, lastState: "
                         "{{terminated: {{exitCode: 1, startedAt: '2026-03-02T{2}:00:00Z', finishedAt: "
                         "'2026-03-02T{2}:00:20Z'}}}}}}]",
                         kIsReady, count, hour)}) +
           heartbeat_at("2026-03-02T09:03:00Z");
  };
  CHECK(is_first_stuck(restarted(40, "09")));
  CHECK_FALSE(is_first_stuck(restarted(40, "07")));
  CHECK_FALSE(is_first_stuck(restarted(1, "09")));
}

TEST_CASE("What admission has added to every pod's requests is kept", "[kube]") {
  const LivePod injected{.fields = requesting("cpu: 700m")};
  const std::string update =
      app("StatefulSet", "db", "replicas: 2, podManagementPolicy: Parallel,", requesting("cpu: 100m"));
  const Subject subject = load_with_update(database(injected, injected), update);
  CHECK(subject.doubts.empty());
  CHECK(subject.cluster->workloads.at(0).pod.requests.at("cpu") == 700);
  CHECK(subject.cluster->workloads.at(1).pod.requests.at("cpu") == 800);
  CHECK(load_text(database(injected)).doubts.size() == 1);
}

}  // namespace kr::kube::testing::bundles
