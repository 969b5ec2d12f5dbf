// What can refuse a pod: quotas, LimitRanges, Pod Security, webhooks and what it refers to. And Services.
#include "kube/guard_fixture.hpp"
#include "kube/objects/guards/services.hpp"

namespace kr::kube::testing::bundles {
namespace {

std::string sized(const std::string& resources) { return "containers: [{resources: {" + resources + "}}],"; }

std::string limit_range(const std::string& limit) {
  return object("v1", "LimitRange", "sizes", "spec: {limits: [{" + limit + "}]}");
}

std::string enforcing(const std::string& level, const std::string& version = "latest") {
  return object("v1", "Namespace",
                fmt::format("default, labels: {{pod-security.kubernetes.io/enforce: {}, "
                            "pod-security.kubernetes.io/enforce-version: {}}}",
                            level, version),
                "");
}

// Of one pod of the first workload, under the first entry that is kept.
std::int64_t cost_in(const std::string& text) {
  const std::vector<Quota> quotas = load_text(text).cluster->quotas;
  return quotas.empty() || quotas.front().costs.empty() ? 0 : quotas.front().costs.at(0);
}

void check_objection(const std::string& objection, const std::string& expected) {
  CHECK(objection.empty() == expected.empty());
  CHECK_THAT(objection, Catch::Contains(expected));
}

}  // namespace

TEST_CASE("A quota charges the pods in its scopes for what upstream counts", "[kube]") {
  const std::string plain = sized("requests: {cpu: 100m}, limits: {cpu: 300m, example.com/gpu: 1}");
  const std::string abroad =
      "scopeSelector: {matchExpressions: [{scopeName: CrossNamespacePodAffinity, operator: Exists}]},";
  const std::string prefers =
      "affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, "
      "podAffinityTerm: {topologyKey: zone, namespaces: [default]}}]}},";
  const auto [room, fields, cost] = GENERATE_COPY(table<std::string, std::string, std::int64_t>({
      {quota("cpu: 1"), plain, 100},
      {quota("limits.cpu: 1"), plain, 300},
      {quota("requests.example.com/gpu: 1"), plain, 1},
      {quota("limits.example.com/gpu: 0"), plain, 0},
      {quota("pods: 1", "scopes: [BestEffort],"), plain, 0},
      {quota("pods: 1", "scopes: [NotTerminating],"), plain, 1},
      {quota("pods: 1", abroad), avoiding("web"), 0},
      {quota("pods: 1", abroad), prefers, 1},
  }));
  CAPTURE(room, fields);
  CHECK(cost_in(replicated("web", 1, fields) + room) == cost);
}

TEST_CASE("A DaemonSet whose room is set aside still pays its quota", "[kube]") {
  const std::string text = fleet(2) +
                           daemon_set("agent", "priorityClassName: system-node-critical," + requesting("cpu: 100m")) +
                           replicated("web", 1, requesting("cpu: 1")) + quota("cpu: 2");
  CHECK(cost_in(text) == 100);
  CHECK(in_doubt(text).empty());
}

TEST_CASE("A live quota allows for pods that the dump lacks, and for limits that admission adds", "[kube]") {
  const std::string dump = fleet(1) + app("StatefulSet", "db", "") +
                           live_pod("db-0", "StatefulSet", "db", "nodeName: n1," + sized("limits: {cpu: 500m}")) +
                           quota("limits.cpu: 3", "", "limits.cpu: 1500m");
  const Quota room = load_with_update(dump, app("StatefulSet", "db", "", running("db:2"))).cluster->quotas.at(0);
  CHECK(room.hard == 2000);
  CHECK(room.costs == std::map<size_t, std::int64_t>{{0, 500}, {1, 500}});
  CHECK(room.unstated.empty());
}

TEST_CASE("A quota on objects or storage is a doubt only if the input can exceed it", "[kube]") {
  const std::string web = replicated("web", 1);
  const std::string settings = object("v1", "ConfigMap", "settings", "");
  const std::string store =
      app("StatefulSet", "db",
          "replicas: 3, volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: fast, "
          "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],");
  const auto [text, is_doubted] = GENERATE_COPY(table<std::string, bool>({
      {web + settings + quota("configmaps: 5", "", "configmaps: 4"), false},
      {web + settings + quota("configmaps: 5", "", "configmaps: 5"), true},
      {web + quota("configmaps: 5", "", "configmaps: 9"), false},
      {web + quota("count/replicasets.apps: 20"), false},
      {web + quota("count/replicasets.apps: 20", "", "count/replicasets.apps: 20"), true},
      {cron_job("nightly") + quota("count/jobs.batch: 20"), false},
      {cron_job("nightly") + quota("count/jobs.batch: 4"), true},
      {job("etl") + quota("count/pods: 100"), false},
      {job("etl") + quota("count/pods: 2"), true},
      {store + quota("requests.storage: 3Gi"), false},
      {store + quota("requests.storage: 2Gi"), true},
      {store + quota("slow.storageclass.storage.k8s.io/persistentvolumeclaims: 0"), false},
      {store + quota("fast.storageclass.storage.k8s.io/persistentvolumeclaims: 2"), true},
  }));
  CAPTURE(text);
  CHECK(in_doubt(text).empty() != is_doubted);
}

TEST_CASE("A LimitRange gives its defaults, and refuses what is out of its bounds", "[kube]") {
  CHECK(template_in(limit_range("type: Container, max: {cpu: 2}") + replicated("web", 1)).requests.at("cpu") == 2000);
  const auto [limit, resources, objection] = GENERATE(table<std::string, std::string, std::string>({
      {"type: Container, default: {cpu: 1}", "requests: {cpu: 2}", "more cpu than the default limit"},
      {"type: Container, default: {cpu: 1}", "limits: {cpu: 2}", ""},
      {"type: Container, min: {cpu: 1}", "requests: {cpu: 10m}", "less cpu than the min"},
      {"type: Pod, max: {cpu: 1}", "requests: {cpu: 10m}", "has no limit for cpu"},
      {"type: Container, maxLimitRequestRatio: {cpu: 2}", "requests: {cpu: 1}, limits: {cpu: 3}",
       "maxLimitRequestRatio"},
      {"type: openshift.io/Image, max: {storage: 1Gi}", "", ""},
  }));
  CAPTURE(limit, resources);
  check_objection(template_in(limit_range(limit) + replicated("web", 1, sized(resources))).refusal, objection);
}

TEST_CASE("A pod's own requests are settled before a LimitRange gives its containers theirs", "[kube]") {
  const std::string web =
      replicated("web", 1, "resources: {limits: {cpu: 2}}, containers: [{resources: {requests: {cpu: 200m}}}, {}],");
  check_objection(template_in(web).refusal, "");
  check_objection(template_in(limit_range("type: Container, max: {cpu: 600m}") + web).refusal,
                  "more than its own resources");
}

TEST_CASE("A Pod Security level refuses what its version forbids", "[kube]") {
  const std::string hardened =
      "containers: [{securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: "
      "{type: RuntimeDefault}}}],";
  const std::string keepalive = "securityContext: {sysctls: [{name: net.ipv4.tcp_keepalive_time, value: '9'}]},";
  const auto [name_space, fields, objection] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {enforcing("baseline"), "", ""},
      {enforcing("baseline"), "hostPID: true,", "hostPID"},
      {enforcing("baseline"), "initContainers: [{ports: [{containerPort: 80, hostPort: 80}]}],", "a hostPort"},
      {enforcing("baseline"), keepalive, ""},
      {enforcing("baseline", "v1.28"), keepalive, "an unsafe sysctl"},
      {enforcing("baseline", "v1.7"), replaced(keepalive, "tcp_keepalive_time", "tcp_syncookies"), ""},
      {enforcing("restricted", "v1.7"), "securityContext: {runAsNonRoot: true},", ""},
      {enforcing("restricted"), hardened, "runAsNonRoot"},
      {enforcing("restricted"), hardened + "securityContext: {runAsNonRoot: true},", ""},
      {enforcing("restricted"), hardened + "hostUsers: false,", ""},
      {enforcing("restricted", "v1.34"), hardened + "hostUsers: false,", "runAsNonRoot"},
      {annotated(enforcing("restricted"), "openshift.io/sa.scc.uid-range: 1000/1000"), "", ""},
  }));
  CAPTURE(name_space, fields);
  check_objection(template_in(name_space + replicated("web", 1, fields), {.kubernetes = "1.35"}).refusal, objection);
}

TEST_CASE("New labels on a LimitRange change no rule", "[kube]") {
  const std::string sizes = limit_range("type: Container, max: {cpu: 2}");
  const auto after = [&](const std::string& update) {
    return in_doubt(load_with_update(sizes + replicated("web", 1), update + replicated("web", 2)));
  };
  CHECK(after(replaced(sizes, "name: sizes", "name: sizes, labels: {chart: two}")).empty());
  CHECK(after(replaced(sizes, "cpu: 2", "cpu: 1")) == "web");
}

TEST_CASE("What a pod refers to is assumed, unless the input is self-contained", "[kube]") {
  const auto reading = [](const std::string& reference) {
    return replicated("web", 1, "containers: [{env: [{name: A, valueFrom: {secretKeyRef: {" + reference + "}}}]}],");
  };
  const std::string secret = object("v1", "Secret", "login", "stringData: {user: someone}");
  CHECK(mentions(load_text(reading("name: login, key: user")).assumptions, "Secret login"));
  const auto [text, obstacle] = GENERATE_COPY(table<std::string, std::string>({
      {reading("name: login, key: user"), "its Secret login does not exist"},
      {reading("name: login, key: user, optional: true"), ""},
      {secret + reading("name: login, key: user"), ""},
      {secret + reading("name: login, key: token"), "its Secret login has no key token"},
      {object("cert-manager.io/v1", "Certificate", "site", "spec: {secretName: login}") +
           reading("name: login, key: user"),
       ""},
  }));
  CHECK(template_in(text, {.is_self_contained = true}).start_obstacle == obstacle);
}

TEST_CASE("A webhook is followed if it fails closed and the input serves it", "[kube]") {
  const std::string served = replicated("gate", 1) + service("gate");
  const std::string closed = webhook("Validating", "", "pods");
  const auto [text, is_followed] = GENERATE_COPY(table<std::string, bool>({
      {served + closed, true},
      {served + webhook("Validating", "*", "*"), true},
      {served + webhook("Validating", "", "pods", "failurePolicy: Ignore,"), false},
      {served + replaced(closed, "[v1]", "[v1beta1]"), false},
      {served + replaced(closed, "CREATE", "UPDATE"), false},
      {closed, false},
  }));
  CAPTURE(text);
  CHECK(load_text(text + replicated("web", 1)).cluster->webhooks.empty() != is_followed);
  CHECK(mentions(load_text(closed + replicated("web", 1)).assumptions, "no pod of the input serves it"));
}

TEST_CASE("Live pods show what a live webhook makes of them", "[kube]") {
  const std::string dump = fleet(1) + app("StatefulSet", "db", "") +
                           live_pod("db-0", "StatefulSet", "db", "nodeName: n1,") + replicated("web", 1);
  CHECK(in_doubt(dump + webhook("Mutating", "", "pods", "", "it, uid: u")) == "web");
  CHECK(in_doubt(dump + webhook("Mutating", "", "pods")) == "db web");
}

TEST_CASE("A refusal that a webhook may mend is no violation", "[kube]") {
  const std::string text = enforcing("restricted") + replicated("web", 1) + webhook("Mutating", "", "pods");
  checked(text, "--property replicas_converge", 3);
  checked(text, "--property replicas_converge --ignore MutatingWebhookConfiguration", 1);
}

TEST_CASE("A doubt reaches those that rely on its workload", "[kube]") {
  const std::string gate = replicated("gate", 1, "readinessGates: [{conditionType: g}],");
  const std::string web = replicated("web", 1);
  const auto [text, doubted] = GENERATE_COPY(table<std::string, std::string>({
      {web, "gate"},
      {web + service("gate") + webhook("Validating", "", "pods"), "gate web"},
      {annotated(web, "kuberace/needs: deploy/gate") + annotated(replicated("edge", 1), "kuberace/needs: deploy/web"),
       "edge gate web"},
      {web + quota("pods: 1"), "gate web"},
      {web + quota("pods: 100"), "gate"},
  }));
  CAPTURE(text);
  CHECK(in_doubt(gate + text) == doubted);
  checked(gate + annotated(web, "kuberace/needs: deploy/gate"), "--workload deploy/web --property replicas_converge",
          3);
}

TEST_CASE("A Service has the pods with its port, and leaves out what it cannot follow", "[kube]") {
  const std::string web = replicated("web", 1, "containers: [{ports: [{name: http, containerPort: 80}]}],");
  const auto load = [&](const std::string& fields) {
    return load_text(web + service("web", fields), {.properties = {"services_stay_available"}});
  };
  CHECK(load("ports: [{port: 80, targetPort: http}],").warnings.empty());
  CHECK(mentions(load("ports: [{port: 80, targetPort: http, protocol: UDP}],").warnings, "match no pod"));
  const std::string published = web + service("web", "publishNotReadyAddresses: true,");
  checked(published, "--event drain:any --property services_stay_available", 1);
  checked(published, "--event drain:any --property requests_reach_live_pods", 3);
  CHECK(load("publishNotReadyAddresses: true, clusterIP: None,").cluster->services.empty());
}

TEST_CASE("No pod serves a webhook that calls a port that its Service lacks", "[kube]") {
  const std::string text = replicated("gate", 1) + webhook("Validating", "", "pods");
  const auto is_served = [&](const std::string& ports) {
    const Subject subject = load_text(text + service("gate", ports));
    return is_behind(subject.cluster->webhooks.at(0).backend, subject.cluster->workloads.at(0));
  };
  CHECK(is_served("ports: [{port: 80, targetPort: 8443}],"));
  CHECK(!is_served("ports: [{port: 443, targetPort: 80}],"));
}

TEST_CASE("Each port of a Service must keep a pod", "[kube]") {
  const auto web = [](const std::string& ports) {
    return replicated("web", 1, "containers: [{ports: [" + ports + "]}],");
  };
  const std::string http = "{name: http, containerPort: 80}";
  const std::string two = service("web", "ports: [{name: a, port: 80, targetPort: http}, {name: b, port: 81}],");
  Folder folder;
  const auto rollout = [&](const std::string& before, const std::string& after, int status) {
    checked(before, "--property services_stay_available --event apply:" + folder.write("next.yaml", after), status);
  };
  rollout(web(http) + two, web("{name: web, containerPort: 80}"), 1);
  rollout(web(http) + two, web("{name: http, containerPort: 8080}"), 0);
  rollout(web("{containerPort: 81}") + service("web", "ports: [{name: b, port: 81}],"), web(http) + two, 0);
}

}  // namespace kr::kube::testing::bundles
