// Input that bears on a workload and is not modelled, --ignore, --namespace and objects that are given twice.
#include "base/text.hpp"
#include "kube/guard_fixture.hpp"
#include "kube/objects/cluster.hpp"
#include "support/program.hpp"

namespace kr::kube::testing::bundles {
namespace {

std::string outsider(const std::string& version, const std::string& kind, const std::string& spec) {
  return object(version, kind, "it", "spec: {" + spec + "}");
}

std::string vertical_autoscaler(const std::string& mode = "Recreate") {
  return outsider("autoscaling.k8s.io/v1", "VerticalPodAutoscaler",
                  "targetRef: {kind: Deployment, name: web}, updatePolicy: {updateMode: '" + mode + "'}");
}

std::string scaled_object() { return outsider("keda.sh/v1alpha1", "ScaledObject", "scaleTargetRef: {name: web}"); }

std::string argo_application(const std::string& heals, const std::string& name_space) {
  return outsider(
      "argoproj.io/v1alpha1", "Application",
      fmt::format("destination: {{namespace: {}}}, syncPolicy: {{automated: {{selfHeal: {}}}}}", name_space, heals));
}

std::string in_prod(std::string text) {
  return text.insert(text.find("name: ", text.find("metadata:")), "namespace: prod, ");
}

}  // namespace

TEST_CASE("What targets, selects or admits a workload leaves it in doubt, and no other", "[kube]") {
  const auto [other, doubted] = GENERATE(table<std::string, std::string>({
      {vertical_autoscaler(), "web"},
      {vertical_autoscaler("Off"), ""},
      {scaled_object(), "web"},
      {outsider("flagger.app/v1beta1", "Canary", "targetRef: {kind: Deployment, name: api}"), "api"},
      {outsider("flagger.app/v1beta1", "Canary", "targetRef: {kind: Deployment, name: elsewhere}"), ""},
      {outsider("chaos-mesh.org/v1alpha1", "PodChaos", "selector: {labelSelectors: {app: api}}"), "api"},
      {outsider("example.com/v1", "Guard", "podSelector: {matchLabels: {tier: all}}"), "api web"},
      {outsider("example.com/v1", "Odd", "selector: [1], targetRef: 2, template: 3, kinds: {a: b}"), ""},
      {outsider("argoproj.io/v1alpha1", "Rollout", "template: {spec: {containers: [{name: a}]}}"), "it"},
      {outsider("kyverno.io/v1", "ClusterPolicy", "rules: [{match: {resources: {kinds: [Pod]}}}]"), "api web"},
      {outsider("monitoring.coreos.com/v1", "PodMonitor", "selector: {matchLabels: {app: web}}"), ""},
      {outsider("v1", "ResourceQuota", "hard: {count/deployments.apps: 1}"), "api web"},
      {outsider("v1", "ResourceQuota", "hard: {services: 1, requests.storage: 1Gi}"), ""},
      {in_prod(outsider("v1", "ResourceQuota", "hard: {count/deployments.apps: 1}")), ""},
      {object("v1", "Namespace", "default, annotations: {openshift.io/node-selector: pool=x}", ""), "api web"},
      {guarded("first", "maxUnavailable: 0", "app: web, apps.kubernetes.io/pod-index: '0'"), "web"},
      {fleet(1) + outsider("argoproj.io/v1alpha1", "Rollout", "template: {spec: {containers: [{name: a}]}}"),
       "api it web"},
      {webhook("Validating", "", "pods"), ""},
      {webhook("Mutating", "", "pods"), "api web"},
      {webhook("Mutating", "apps", "deployments"), "api web"},
      {webhook("Mutating", "", "pods", "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: prod}},"), ""},
      {webhook("Mutating", "", "pods/exec"), ""},
      {webhook("Mutating", "cert-manager.io", "*/*"), ""},
      {webhook("Validating", "", "pods/eviction", "objectSelector: {matchLabels: {app: web}},"), "web"},
      {webhook("Validating", "apps", "replicasets"), "api web"},
      {webhook("Validating", "apps", "replicasets", "failurePolicy: Ignore,"), ""},
      {webhook("Validating", "batch", "*"), ""},
      {outsider("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy",
                "matchConstraints: {resourceRules: [{apiGroups: [''], resources: [pods]}]}"),
       "api web"},
      {argo_application("true", "default"), "api web"},
      {argo_application("true", "prod"), ""},
      {argo_application("false", "default"), ""},
      {object("kubescheduler.config.k8s.io/v1", "KubeSchedulerConfiguration", "it", "profiles: [{plugins: {a: b}}]"),
       "api web"},
  }));
  CAPTURE(other);
  CHECK(in_doubt(replicated("web", 1) + replicated("api", 1) + other, {.name_space = "default"}) == doubted);
}

TEST_CASE("An owner that is not modelled leaves what it owns in doubt", "[kube]") {
  const std::string owned = pod(
      "db, ownerReferences: [{apiVersion: example.com/v1, kind: Database, name: main, uid: u, controller: true}]", "");
  CHECK(in_doubt(owned + replicated("web", 1)) == "db");
  CHECK(in_doubt(owned, {.acceptances = {"databases/main"}}).empty());
}

TEST_CASE("A sign of something that is not modelled is a doubt", "[kube]") {
  const std::string hpa =
      outsider("autoscaling/v1", "HorizontalPodAutoscaler",
               "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 2");
  const std::string canary = object(
      "apps/v1", "Deployment", "canary",
      "spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, " + pod_spec("") + "}}");
  CHECK(in_doubt(replicated("web", 1) + hpa + replicated("api", 1)).empty());
  CHECK(in_doubt(replicated("web", 1) + hpa + canary) == "web");

  std::string refused = replicated("web", 1);
  refused.insert(refused.find("spec:"), "status: {conditions: [{type: ReplicaFailure, status: 'True'}]}, ");
  CHECK(in_doubt(refused) == "web");

  const std::string operated =
      replicated("web", 1) + guarded("db", "minAvailable: 1") + outsider("example.com/v1", "Database", "");
  CHECK(in_doubt(operated).empty());
  CHECK(in_doubt(operated, {.events = {"drain:any"}}) == "it");
}

TEST_CASE("A Job is in doubt if a container beside its own may never exit", "[kube]") {
  const auto batch = [](const std::string& metadata, const std::string& pod_fields) {
    return object("batch/v1", "Job", "etl",
                  fmt::format("spec: {{template: {{metadata: {{{}}}, spec: {{restartPolicy: Never, {}}}}}}}", metadata,
                              pod_fields));
  };
  const std::string alone = running("etl");
  const std::string mesh = object("v1", "Namespace", "default, labels: {istio-injection: enabled}", "");
  const std::string proxy = "{name: proxy, image: 'example.com/asm/proxyv2:1'";
  CHECK(in_doubt(batch("", "containers: [{name: a, image: a}, " + proxy + "}]")) == "etl");
  CHECK(in_doubt(batch("", "containers: [{name: a, image: a}, {name: b, image: b}]")).empty());
  CHECK(in_doubt(batch("", alone + "initContainers: [" + proxy + ", restartPolicy: Always}]")).empty());
  CHECK(in_doubt(batch("annotations: {linkerd.io/inject: enabled}", alone)) == "etl");
  CHECK(in_doubt(mesh + batch("", alone) + replicated("web", 1)) == "etl");
  CHECK(in_doubt(mesh + batch("labels: {sidecar.istio.io/inject: 'false'}", alone)).empty());
  CHECK(in_doubt(mesh + batch("", alone), {.acceptances = {"Sidecar"}}).empty());
}

TEST_CASE("A Job with a selector of its own would adopt a bare Pod", "[kube]") {
  const std::string owner =
      object("batch/v1", "Job", "etl",
             "spec: {manualSelector: true, selector: {matchLabels: {app: etl}}, template: {metadata: {labels: {app: "
             "etl}}, spec: {restartPolicy: Never, " +
                 running("etl") + "}}}");
  CHECK(in_doubt(owner + pod("stray, labels: {app: etl}", "")) == "etl stray");
  CHECK(in_doubt(owner + pod("stray, labels: {app: other}", "")).empty());
}

TEST_CASE("Only a model that uses custom resources answers for them", "[kube]") {
  const auto [model, doubted] = GENERATE(table<std::string, std::string>({
      {"// A custom rule.\ninvariant customers_are_served { true }", "web"},
      {"invariant none_is_lost(r: Custom) { custom[r].present }", ""},
  }));
  Folder folder;
  const std::string file = folder.write("own.kr", "import \"kubernetes\"\n" + model);
  CHECK(in_doubt(replicated("web", 1) + scaled_object(), {.targets = {file}}) == doubted);
}

TEST_CASE("A pod that still holds more than it now asks for is in doubt", "[kube]") {
  const auto holding = [](const std::string& cpu) {
    return fleet(1) + object("v1", "Pod", "db",
                             "spec: {nodeName: n1, containers: [{name: a, image: a, resources: {requests: {cpu: "
                             "500m}}}]}, status: {phase: Running, containerStatuses: [{name: a, resources: {requests: "
                             "{cpu: " +
                                 cpu + "}}}]}");
  };
  CHECK(in_doubt(holding("1")) == "db");
  CHECK(in_doubt(holding("'0.5'")).empty());
}

TEST_CASE("A DaemonSet with a broken image is followed beside an autoscaler", "[kube]") {
  const std::string text = fleet(1) + replicated("web", 1) + app("DaemonSet", "agent", "", running("agent:1"));
  checked(text, "--autoscaler 1.34 --set missing_images=agent:1 --property replicas_converge", 1);
}

TEST_CASE("A kind or one object can be accepted with --ignore", "[kube]") {
  const std::string text = replicated("web", 1) + vertical_autoscaler();
  for (const char* accepted : {"VerticalPodAutoscaler", "vpa/it", "verticalpodautoscalers/default/it"})
    CHECK(in_doubt(text, {.acceptances = {accepted}}).empty());
  for (const char* other : {"ScaledObject", "vpa/web", "vpa/prod/it"})
    CHECK(in_doubt(text, {.acceptances = {other}}) == "web");
  CHECK_THROWS_AS(load_text(text, {.acceptances = {"/it"}}), InputError);
  CHECK(in_doubt(text + object("kuberace/v1", "Scenario", "s", "spec: {ignore: [vpa]}")).empty());
}

TEST_CASE("A workload in doubt is inconclusive, and the others keep their verdicts", "[kube]") {
  const std::string text = replicated("web", 1) + job("etl") + vertical_autoscaler();
  const support::Json report = checked(text, "", 3);
  const support::Json converges = support::property_in(report, "replicas_converge");
  CHECK(converges["verdict"] == "inconclusive");
  CHECK_THAT(converges["note"].get<std::string>(), Catch::Contains("--ignore VerticalPodAutoscaler/it"));
  CHECK(support::property_in(report, "job_finishes")["verdict"] == "holds");
  checked(text, "--workload Job/etl", 0);
  checked(text, "--ignore vpa --strict", 0);
  CHECK(mentions(load_text(text).ignored, "VerticalPodAutoscaler it"));
}

TEST_CASE("A violation counts unless what is not modelled could prevent it", "[kube]") {
  const std::string blocked = replicated("web", 1) + guarded("web", "minAvailable: 1");
  checked(blocked + vertical_autoscaler(), "--event drain:any", 1);
  checked(blocked + scaled_object(), "--event drain:any", 3);
  const std::string too_large = fleet(1) + replicated("web", 1, requesting("cpu: 3"));
  checked(too_large + vertical_autoscaler(), "", 3);
  checked(too_large + webhook("Validating", "", "pods/eviction"), "", 1);
  const std::string beside = blocked + replicated("api", 1) + guarded("api", "minAvailable: 1") + scaled_object();
  checked(beside, "--event drain:any", 1);
  checked(beside, "--event drain:any --waive drain_completes:Deployment/api", 3);
}

TEST_CASE("solve gives no pass beside a doubt", "[kube]") {
  support::Folder folder;
  const std::string input = folder.write("input.yaml", replicated("web", 1) + vertical_autoscaler());
  const support::Outcome doubted = support::run({"solve", input, "--for", "bind_latency"});
  CHECK(doubted.status == 3);
  CHECK_THAT(doubted.out, Catch::Contains("--ignore VerticalPodAutoscaler/it"));
  CHECK(support::run({"solve", input, "--for", "bind_latency", "--ignore", "vpa"}).status == 0);
}

TEST_CASE("What cannot change a verdict is counted, and does not fail --strict", "[kube]") {
  const std::string text = replicated("web", 1) +
                           outsider("v1", "Service", "selector: {app: web}, ports: [{port: 80}]") +
                           outsider("monitoring.coreos.com/v1", "ServiceMonitor", "selector: {}");
  CHECK_THAT(checked(text, "--strict", 0)["assumptions"].dump(), Catch::Contains("1 Service, 1 ServiceMonitor"));
}

TEST_CASE("Objects that name no namespace go to --namespace, and without it a link that could differ is no pass",
          "[kube]") {
  const std::string budget = guarded("web", "minAvailable: 1");
  const std::string text =
      GENERATE_COPY(in_prod(replicated("web", 1)) + budget, replicated("web", 1) + in_prod(budget));
  checked(text, "--event drain:any --namespace prod", 1);
  checked(text, "--event drain:any --namespace default", 0);
  checked(text, "--event drain:any", 3);
  CHECK(text_refusal(text, {.name_space = "Prod"}).code == "bad-value");
}

TEST_CASE("A namespace is in doubt only where it would link objects otherwise", "[kube]") {
  CHECK(in_doubt(in_prod(replicated("web", 1)) + replicated("api", 1) + guarded("api", "minAvailable: 1")).empty());
  CHECK(in_doubt(in_prod(replicated("web", 1)) + replicated("api", 1, avoiding("web"))) == "api web");
  CHECK(in_doubt(in_prod(replicated("web", 1)) + replicated("web", 2)) == "web");
}

TEST_CASE("A trace remembers its namespace", "[kube]") {
  support::Folder folder;
  const std::string input =
      folder.write("input.yaml", in_prod(replicated("web", 1)) + guarded("web", "minAvailable: 1"));
  support::report_of({"check", input, "--event", "drain:any", "--namespace", "prod", "--trace-dir", folder.path("t")},
                     1);
  CHECK(support::run({"replay", folder.path("t/drain_completes.json")}).status == 1);
}

TEST_CASE("An object that comes again replaces the earlier one, as with kubectl apply", "[kube]") {
  const Subject same = load_text(replicated("web", 2) + replicated("web", 2));
  CHECK(same.cluster->apps.size() == 1);
  CHECK(same.ignored.empty());
  const Subject changed = load_text(replicated("web", 2) + replicated("web", 5));
  CHECK(changed.cluster->apps.at(0).replicas == 5);
  CHECK(mentions(changed.warnings, "replaces it"));
  CHECK_THROWS_AS(load_text(job("etl") + job("etl", "", running("other"))), InputError);
}

}  // namespace kr::kube::testing::bundles
