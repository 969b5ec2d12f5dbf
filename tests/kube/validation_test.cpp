#include "kube/app_fixture.hpp"
#include "kube/objects/cluster.hpp"

namespace kr::kube::testing {
namespace {

struct Refused {
  std::string manifest;
  std::string message;
  std::string hint{};
};

void check_refused(const std::vector<Refused>& cases) {
  for (const auto& [manifest, message, hint] : cases) {
    INFO(manifest);
    const Diagnostic diagnostic = text_refusal(manifest + pod("bystander"));
    CHECK_THAT(diagnostic.message, Catch::Contains(message));
    CHECK_THAT(diagnostic.hint, Catch::Contains(hint));
    CHECK(diagnostic.span.line > 0);
  }
}

void check_loaded(const Strings& manifests, const Request& request = {}) {
  for (const std::string& manifest : manifests) {
    INFO(manifest);
    CHECK_NOTHROW(load_text(manifest + pod("bystander"), request));
  }
}

std::string pod_whose_container(const std::string& fields) { return pod("p", "containers: [{" + fields + "}],"); }

std::string bare_pod(const std::string& metadata, const std::string& spec) {
  return object("v1", "Pod", metadata, "spec: {" + spec + "}");
}

std::string class_of_priority(const std::string& fields) {
  return object("scheduling.k8s.io/v1", "PriorityClass", "gold", "value: 7, " + fields);
}

TEST_CASE("A kind or a version that no release serves is refused", "[kube][validation]") {
  check_refused({
      {object("policy/v1", "PodDisruptionbudget", "b", ""), "no release serves", "'PodDisruptionBudget'"},
      {object("policy/v1", "PDB", "b", ""), "the kind PDB in the apiVersion policy/v1"},
      {object("v1", "PodDisruptionBudget", "b", ""), "no release serves", "use policy/v1"},
      {object("policy.k8s.io/v1", "PodDisruptionBudget", "b", ""), "no release serves", "use policy/v1"},
      {object("apps/v2", "Deployment", "d", ""), "no release serves", "use apps/v1"},
      {object("apps/v1beta1", "DaemonSet", "d", ""), "no release serves", "use apps/v1"},
      {object("apps/v1", "LimitRange", "l", ""), "no release serves", "use v1"},
      {object("v1", "node", "n", ""), "no release serves", "'Node'"},
      {object("scheduling.k8s.io/v1", "PriorityClas", "c", ""), "no release serves", "'PriorityClass'"},
      {object("karpenter.sh/v1", "Nodepool", "n", ""), "no release serves", "'NodePool'"},
  });
  check_loaded({object("apps.example.com/v1", "StatefulSet", "own", "spec: {other: 1}"),
                object("v1", "Config", "c", ""), object("scheduling.k8s.io/v1alpha1", "Workload", "w", ""),
                object("karpenter.sh/v1", "NodeClaim", "c", ""),
                object("rbac.authorization.k8s.io/v1", "Role", "r", "")});
}

TEST_CASE("Names, labels and types are those that the API server takes", "[kube][validation]") {
  check_refused({
      {pod("Web_1"), "metadata.name is not a valid name", "lower-case"},
      {pod("p, namespace: a.b"), "metadata.namespace is not a valid name"},
      {pod("p, labels: {a: b c}"), "metadata.labels.a is not a valid label value"},
      {pod("p, labels: {a/b/c: d}"), "metadata.labels.a/b/c is not a valid key"},
      {pod("p, labels: {version: 1.10}"), "metadata.labels.version must be text, not a number", "quotes"},
      {pod("p", "nodeSelector: {spot: on},"), "spec.nodeSelector.spot must be text, not a boolean"},
      {pod_whose_container("env: [{name: A, value: 1}]"), "spec.containers[0].env[0].value must be text"},
      {pod_whose_container("ports: [{containerPort: '80'}]"), "must be a whole number", "remove the quotes"},
      {pod_whose_container("ports: [{containerPort: 65536}]"), "must be from 1 to 65535"},
      {pod_whose_container("resources: {requests: {cpus: 1}}"), "requests.cpus is not a valid resource"},
      {budget_manifest("b", "minAvailable: '1',"), "spec.minAvailable is not a valid count or percentage"},
      {job(std::string(64, 'j')), "has 64 characters, and may have 63"},
      {cron_job(std::string(53, 'c')), "has 53 characters, and may have 52"},
      {app_manifest("StatefulSet", std::string(53, 's')), "may have 52", "controller-revision-hash"},
  });
  check_loaded({job(std::string(63, 'j')), cron_job(std::string(52, 'c')),
                app_manifest("StatefulSet", std::string(52, 's')), pod("a.b, labels: {a: '', Example.b: 'on'}")});
}

TEST_CASE("A field that is misspelt or misplaced is refused, with the way to mend it", "[kube][validation]") {
  check_refused({
      {pod_whose_container("resources: {request: {cpu: 1}}"), "'spec.containers[0].resources.request'", "'requests'"},
      {pod("p, label: {a: b}"), "'metadata.label'", "'labels'"},
      {pod("p", "affinity: {podAntiaffinity: {}},"), "'spec.affinity.podAntiaffinity'", "'podAntiAffinity'"},
      {pod_whose_container("nodeSelector: {a: b}"), "'spec.containers[0].nodeSelector'", "it belongs in spec"},
      {app_manifest("Deployment", "d", "tolerations: [],"), "'spec.tolerations'", "belong in spec.template.spec"},
      {app_manifest("StatefulSet", "s", "strategy: {type: Recreate},"), "unknown key 'spec.strategy'"},
      {object("autoscaling/v1", "HorizontalPodAutoscaler", "h", "spec: {metrics: []}"), "'spec.metrics'"},
      {object("karpenter.sh/v1", "NodePool", "n", "spec: {disruptions: {}}"), "'spec.disruptions'", "'disruption'"},
      {object("v1", "Node", "n1", "status: {allocatible: {cpu: 1}}"), "'status.allocatible'", "'allocatable'"},
  });
}

TEST_CASE("A pod that the API server would never take is refused, in a template too", "[kube][validation]") {
  const auto deployed = [](const std::string& fields) { return app_manifest("Deployment", "d", "", fields); };
  check_refused({
      {bare_pod("p", "containers: [{name: a}]"), "spec.containers[0].image is required"},
      {bare_pod("p", "containers: [{image: a}]"), "spec.containers[0].name is required"},
      {deployed("containers: [{name: a}], initContainers: [{name: a}],"), "the name of another container"},
      {deployed("containers: [{volumeMounts: [{name: dat, mountPath: /}]}], volumes: [{name: data}],"),
       "names no volume", "'data'"},
      {deployed("volumes: [{name: a, emptyDir: {}, hostPath: {path: /}}],"), "together with emptyDir"},
      {deployed("containers: [{resources: {requests: {example.com/gpu: 1}}}],"), "needs a limit of the same amount"},
      {deployed("containers: [{readinessProbe: {periodSeconds: 1}}],"), "needs one of exec, grpc, httpGet, tcpSocket"},
      {deployed("containers: [{lifecycle: {preStop: {sleep: {seconds: 31}}}}],"), "more than the grace period, 30"},
      {deployed("resources: {requests: {cpu: 1}}," + requesting("cpu: 2")), "less than its containers request"},
      {deployed("preemptionPolicy: Never,"), "would refuse the pod", "PriorityClass"},
      {deployed("priority: 7,"), "is not 0"},
      {deployed("priority: 8, priorityClassName: gold,") + class_of_priority(""), "is not 7"},
      {deployed("overhead: {cpu: 1},"), "without a runtimeClassName"},
      {app_manifest("Deployment", "d", "minReadySeconds: 600,"), "less than progressDeadlineSeconds"},
      {deployed("topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, "
                "labelSelector: {matchLabels: {app: d}}, matchLabelKeys: [app]}],"),
       "the selector has already"},
      {job("j", "selector: {matchLabels: {controller-uid: u}},"), "not the one that the API server would make"},
      {job("j", "backoffLimitPerIndex: 1,"), "needs the completionMode Indexed"},
  });
  check_loaded({deployed("priority: 7, preemptionPolicy: Never,") +
                    class_of_priority("globalDefault: true, preemptionPolicy: Never"),
                deployed("priority: 7, preemptionPolicy: Never, priorityClassName: not-given,"),
                app_manifest("StatefulSet", "s",
                             "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], "
                             "resources: {requests: {storage: 1Gi}}}}],",
                             "containers: [{volumeMounts: [{name: data, mountPath: /data}]}],")});
}

TEST_CASE("A zone in a schedule is refused from 1.29, and a schedule need never fire", "[kube][validation]") {
  const std::string zoned = cron_job("c", "schedule: 'CRON_TZ=UTC 0 3 * * *',");
  check_refused({{zoned, "from 1.29", "timeZone"},
                 {cron_job("c", "schedule: '@daily', timeZone: Berlin,"), "not a valid time zone"}});
  check_loaded({zoned}, {.kubernetes = "1.28"});
  check_loaded({cron_job("c", "schedule: '0 0 31 2 *',")});
}

TEST_CASE("Nulls, newer fields and what a server has stored all load", "[kube][validation]") {
  check_loaded({pod("p, labels: {a: null}, annotations: null", "tolerations: null, unheardOf: null,"),
                pod_whose_container("resources: {requests: {cpu: 1}, limits: {cpu: null}}"),
                pod("p", "schedulingGroup: {podGroupName: g},"),
                app_manifest("Deployment", "d, uid: u", "unheardOf: 1,", "schedulingGroupSize: 2,"),
                cron_job("c, resourceVersion: '1'", "schedule: 'TZ=UTC 0 3 * * *',")});
  check_refused({{app_manifest("Deployment", "d, uid: u", "replica: 1,"), "'spec.replica'", "'replicas'"}});
  const Subject subject = load_text(pod_whose_container("resources: {requests: {cpu: 010, memory: 1_000}}"));
  CHECK(subject.cluster->workloads.front().pod.requests == Resources{{"cpu", 8000}, {"memory", 1000}, {"pods", 1}});
}

TEST_CASE("A dumped workload whose pods the server refuses is in doubt", "[kube][validation]") {
  const auto makes_no_pods = [](const std::string& text) { return mentions(load_text(text).ignored, "make no pods"); };
  const auto with_hash = [](const std::string& hash) {
    const std::string name(53, 's');
    return app_manifest("StatefulSet", name + ", uid: u", "", "", "status: {updateRevision: " + name + hash + "},");
  };
  CHECK(makes_no_pods(app_manifest("Deployment", "d, uid: u", "", "preemptionPolicy: Never,")));
  CHECK(makes_no_pods(with_hash("-bcdfghjklm")));
  CHECK_FALSE(makes_no_pods(with_hash("-bcdfghjkl")));
}

TEST_CASE("A refusal quotes nothing that may be a secret", "[kube][validation]") {
  for (const std::string& manifest :
       {pod_whose_container("env: A=hunter2"), pod_whose_container("env: [A=hunter2]"),
        pod_whose_container("env: [{name: A, hunter2: x}]"), pod_whose_container("env: [{name: A=hunter2}]"),
        pod_whose_container("args: --password=hunter2"), pod_whose_container("args: [{hunter2: x}]"),
        pod_whose_container("--password=hunter2: x"), pod("p, annotations: {'token hunter2': x}")}) {
    const Diagnostic diagnostic = text_refusal(manifest);
    CHECK_THAT(diagnostic.message + diagnostic.hint, !Catch::Contains("hunter2"));
  }
}

}  // namespace
}  // namespace kr::kube::testing
