// The troubles that manifests show: the field that a finding names first, and the remedy that it checks first.
#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <catch2/catch.hpp>

#include "support/program.hpp"

namespace support::diagnoses {
namespace {

using Text = const std::string&;

std::string object(Text version, Text kind, Text name, Text rest, Text metadata = "") {
  return fmt::format("---\napiVersion: {}\nkind: {}\nmetadata: {{ name: {}, {} }}\n{}\n", version, kind, name, metadata,
                     rest);
}

std::string with_comma(Text entries) { return entries.empty() ? "" : entries + ", "; }

// `spec` is on line 6 and `pod` on line 7.
std::string app(Text kind, Text spec = "", Text pod = "", Text container = "", Text annotations = "") {
  const bool is_job = kind == "Job";
  return object(is_job ? "batch/v1" : "apps/v1", kind, "shop",
                fmt::format("spec:\n  {{ {}{}template: {{ metadata: {{ labels: {{ app: shop }} }},\n"
                            "    spec: {{ {}containers: [{{ name: main, image: 'shop:1', {} }}] }} }} }}",
                            with_comma(spec), is_job ? "" : "selector: { matchLabels: { app: shop } }, ",
                            with_comma(pod), container),
                "annotations: { " + annotations + " }");
}

constexpr const char* kMountsClaim = "volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }]";
constexpr const char* kClaimTemplate =
    "volumeClaimTemplates: [{ metadata: { name: data }, spec: { accessModes: [ReadWriteOnce], "
    "storageClassName: disk, resources: { requests: { storage: 1Gi } } } }]";

std::string claim(Text mode) {
  return object("v1", "PersistentVolumeClaim", "data",
                "spec: { accessModes: [" + mode + "], resources: { requests: { storage: 1Gi } } }");
}

std::string disks(Text mode) {
  return object("storage.k8s.io/v1", "StorageClass", "disk",
                "provisioner: ebs.csi.aws.com\nvolumeBindingMode: " + mode);
}

std::string node(Text name, Text zone) {
  return object("v1", "Node", name, "status: { allocatable: { cpu: 2, memory: 4Gi, pods: 10 } }",
                fmt::format("labels: {{ kubernetes.io/hostname: {}, topology.kubernetes.io/zone: {} }}", name, zone));
}

std::string quota(Text hard) { return object("v1", "ResourceQuota", "team", "spec: { hard: { " + hard + " } }"); }

std::string limits(Text entry) { return object("v1", "LimitRange", "sizes", "spec: { limits: [{ " + entry + " }] }"); }

std::string enforcing(Text level) {
  return object("v1", "Namespace", "default", "", "labels: { pod-security.kubernetes.io/enforce: " + level + " }");
}

std::string service() {
  return object("v1", "Service", "shop", "spec: { selector: { app: shop }, ports: [{ port: 80 }] }");
}

std::string webhook(Text name) {
  return object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", name,
                "webhooks: [{ name: pods.example.com, admissionReviewVersions: [v1], sideEffects: None, "
                "clientConfig: { service: { namespace: default, name: shop, port: 80 } }, "
                "rules: [{ apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods] }] }]");
}

std::string migration(Text annotations) {
  return object("batch/v1", "Job", "migrate",
                "spec: { template: { spec: { restartPolicy: Never, containers: [{ name: main, image: migrate }] } } }",
                "annotations: { " + annotations + " }");
}

// Among the options, ROLLOUT applies the manifests again with a new image, and ALONE selects only the property.
Json violation_of(Text manifests, Text options, Text property) {
  Folder folder;
  Words arguments{"check", folder.write("old.yaml", manifests), "--threads", "1"};
  if (options.find("--remedies") == std::string::npos) arguments = arguments + Words{"--remedies", "on"};
  for (Text word : split(options)) {
    if (word == "ROLLOUT") {
      const std::string next = folder.write("new.yaml", boost::replace_all_copy(manifests, "shop:1", "shop:2"));
      arguments = arguments + Words{"--event", "apply:" + next};
    } else {
      arguments = arguments + (word == "ALONE" ? Words{"--property", property} : Words{word});
    }
  }
  const Json report = report_of(arguments, 1);
  CHECK_THAT(report.dump(), !Catch::Contains("hunter2"));
  return property_in(report, property);
}

std::string path_of(const Json& field) {
  return boost::erase_first_copy(field.at("path").get<std::string>(), "spec.template.spec.");
}

Words paths_in(const Json& finding) {
  Words paths;
  for (const Json& field : finding.at("fields")) paths.push_back(path_of(field));
  return paths;
}

// What it does to several versions of a field is told once.
std::string changes_in(const Json& remedy) {
  Words changes;
  for (const Json& change : remedy.at("changes")) {
    const std::string path = path_of(change);
    std::string text = "remove " + path;
    if (path.empty()) {
      text = fmt::format("add {} {}", change.at("kind").get<std::string>(), change.at("name").get<std::string>());
    } else if (change.at("operation") != "remove") {
      text = path + "=" + change.at("new_value").get<std::string>();
    }
    if (std::ranges::count(changes, text) == 0) changes.push_back(text);
  }
  return boost::join(changes, "; ");
}

struct Trouble {
  std::string manifests;
  std::string options;
  std::string property;
  std::string field;
  std::string remedy;
};

void expect(const std::vector<Trouble>& troubles) {
  for (const Trouble& trouble : troubles) {
    CAPTURE(trouble.manifests, trouble.options);
    const Json finding = violation_of(trouble.manifests, trouble.options, trouble.property).at("counterexample");
    REQUIRE_FALSE(finding.at("remedies").empty());
    CHECK(paths_in(finding).at(0) == trouble.field);
    CHECK(changes_in(finding.at("remedies").at(0)) == trouble.remedy);
  }
}

TEST_CASE("Slow: a finding mends a volume or a lock that only one pod can have", "[findings]") {
  expect({
      {app("Deployment", "replicas: 2", kMountsClaim) + claim("ReadWriteOncePod"), "", "replicas_converge",
       "spec.accessModes", "spec.replicas=1"},
      {app("Deployment", "strategy: { rollingUpdate: { maxSurge: 1 } }", kMountsClaim) + claim("ReadWriteOnce"),
       "--nodes 2 ROLLOUT", "rollout_completes", "spec.accessModes",
       "spec.strategy.type=Recreate; remove spec.strategy.rollingUpdate"},
      {app("Deployment", "", "", "", "kuberace/ready-when: leader"), "ROLLOUT", "rollout_completes",
       R"(metadata.annotations["kuberace/ready-when"])", "spec.strategy.type=Recreate"},
  });
}

TEST_CASE("Slow: a finding mends a volume out of reach", "[findings]") {
  expect({
      {app("StatefulSet", kClaimTemplate, "nodeSelector: { topology.kubernetes.io/zone: a }") + disks("Immediate") +
           node("n1", "a") + node("n2", "b"),
       "", "pods_get_scheduled", "volumeBindingMode", "volumeBindingMode=WaitForFirstConsumer"},
      {app("StatefulSet", kClaimTemplate) + disks("WaitForFirstConsumer") + node("n1", "a") + node("n2", "b") +
           node("n3", "b"),
       "--event drain:any", "pods_get_scheduled", "provisioner", "add Node n1-twin-1"},
  });
}

TEST_CASE("Slow: a finding mends a quota or a LimitRange", "[findings]") {
  expect({
      {app("StatefulSet", "replicas: 3") + quota("pods: 2"), "", "replicas_converge", "spec.hard.pods",
       "spec.hard.pods=3"},
      {app("Deployment", "", "", "resources: { limits: { memory: 1Gi } }") + quota("limits.memory: 1500Mi"), "ROLLOUT",
       "rollout_completes", R"(spec.hard["limits.memory"])", R"(spec.hard["limits.memory"]=2Gi)"},
      {app("Deployment", "replicas: 2", "initContainers: [{ name: first, image: first }]",
           "resources: { requests: { cpu: 200m } }") +
           quota("cpu: 1, limits.cpu: 2"),
       "", "replicas_converge", "spec.hard.cpu",
       "containers[0].resources.limits.cpu=200m; initContainers[0].resources.limits.cpu=100m; "
       "initContainers[0].resources.requests.cpu=100m"},
      {app("Job", "", "restartPolicy: Never") + quota("memory: 64Mi"), "", "job_finishes", "spec.hard.memory",
       "containers[0].resources.requests.memory=64Mi"},
      {app("StatefulSet", "", "", "resources: { limits: { cpu: 4 } }") + limits("type: Container, max: { cpu: 2 }"), "",
       "replicas_converge", "spec.limits[0].max.cpu",
       "containers[0].resources.requests.cpu=2; containers[0].resources.limits.cpu=2"},
      {app("Deployment", "", "", "resources: { requests: { memory: 1Mi }, limits: { memory: 1Gi } }") +
           limits("type: Container, min: { memory: 64Mi }, maxLimitRequestRatio: { memory: 2 }"),
       "", "replicas_converge", "spec.limits[0].min.memory",
       "containers[0].resources.requests.memory=64Mi; containers[0].resources.limits.memory=128Mi"},
      {app("Deployment") + limits("type: Pod, max: { cpu: 2 }"), "", "replicas_converge", "spec.limits[0].max.cpu",
       "remove spec.limits[0].max.cpu"},
  });
}

TEST_CASE("Slow: a finding mends a Pod Security level", "[findings]") {
  expect({
      {app("DaemonSet", "", "hostNetwork: true", "securityContext: { privileged: true, runAsUser: 0 }") +
           enforcing("baseline"),
       "", "daemons_cover_nodes", R"(metadata.labels["pod-security.kubernetes.io/enforce"])",
       "remove hostNetwork; remove containers[0].securityContext.privileged"},
      {app("Deployment", "",
           "securityContext: { runAsNonRoot: true, runAsUser: 7, seccompProfile: { type: RuntimeDefault } }",
           "securityContext: { capabilities: { drop: [ALL], add: [NET_BIND_SERVICE] } }") +
           enforcing("restricted"),
       "", "replicas_converge", R"(metadata.labels["pod-security.kubernetes.io/enforce"])",
       "containers[0].securityContext.allowPrivilegeEscalation=false"},
      {app("Deployment", "", "volumes: [{ name: a, emptyDir: {} }, { name: b, hostPath: { path: /b } }]") +
           enforcing("baseline"),
       "", "replicas_converge", R"(metadata.labels["pod-security.kubernetes.io/enforce"])",
       R"(metadata.labels["pod-security.kubernetes.io/enforce"]=privileged)"},
  });
}

TEST_CASE("Slow: a finding mends a webhook over its own pods", "[findings]") {
  expect({
      {app("Deployment") + service() + webhook("first") + webhook("second") + migration(""), "", "replicas_converge",
       "webhooks[0].failurePolicy",
       "webhooks[0].objectSelector.matchExpressions=[{key: app, operator: NotIn, values: [shop]}]"},
  });
}

TEST_CASE("Slow: a finding mends a probe or a deadline", "[findings]") {
  expect({
      {app("StatefulSet", "", "", "startupProbe: { tcpSocket: { port: 80 }, periodSeconds: 5 }",
           "kuberace/ready-after: 40s"),
       "", "replicas_converge", R"(metadata.annotations["kuberace/ready-after"])",
       "containers[0].startupProbe.failureThreshold=13"},
      {app("Deployment", "", "", "livenessProbe: { exec: { command: [ping, hunter2] } }", "kuberace/ready-after: 2m"),
       "", "replicas_converge", R"(metadata.annotations["kuberace/ready-after"])",
       "containers[0].startupProbe={exec: {command: [...]}, failureThreshold: 19}"},
      {app("Deployment", "", "",
           "ports: [{ name: http, containerPort: 80 }], readinessProbe: { httpGet: { port: web } }"),
       "", "replicas_converge", "containers[0].readinessProbe.httpGet.port",
       "containers[0].readinessProbe.httpGet.port=80"},
      {app("Deployment", "", "", "readinessProbe: { tcpSocket: { port: 80 } }", "kuberace/ready-after: 15m"), "",
       "progress_deadline_met", R"(metadata.annotations["kuberace/ready-after"])", "spec.progressDeadlineSeconds=1800"},
      {app("Deployment", "progressDeadlineSeconds: 30", "", "readinessProbe: { tcpSocket: { port: 80 } }",
           "kuberace/ready-after: 1m"),
       "ROLLOUT ALONE", "progress_deadline_met", R"(metadata.annotations["kuberace/ready-after"])",
       "spec.progressDeadlineSeconds=120"},
      {app("StatefulSet", "replicas: 2", "", "", "kuberace/ready-when: quorum"), "ROLLOUT", "replicas_converge",
       R"(metadata.annotations["kuberace/ready-when"])", "spec.podManagementPolicy=Parallel"},
  });
}

TEST_CASE("Slow: a finding mends something that comes too late", "[findings]") {
  expect({
      {app("StatefulSet", "", "", "", "kuberace/needs: Job/migrate") + migration("helm.sh/hook: post-install"),
       "--set helm_wait=true", "replicas_converge", R"(metadata.annotations["kuberace/needs"])",
       R"(metadata.annotations["helm.sh/hook"]=pre-install)"},
      {app("Deployment", "", "", "", "kuberace/needs: Job/migrate") + migration("argocd.argoproj.io/hook: PostSync"),
       "", "replicas_converge", R"(metadata.annotations["kuberace/needs"])",
       R"(metadata.annotations["argocd.argoproj.io/hook"]=PreSync)"},
      {app("Deployment", "", "", "", "kuberace/needs: Job/migrate") + migration("argocd.argoproj.io/sync-wave: '2'"),
       "", "replicas_converge", R"(metadata.annotations["kuberace/needs"])",
       R"(metadata.annotations["argocd.argoproj.io/sync-wave"]="-1")"},
      {app("Deployment") + migration("helm.sh/hook: pre-install, kuberace/needs: Deployment/shop"), "", "hooks_finish",
       R"(metadata.annotations["kuberace/needs"])", R"(metadata.annotations["helm.sh/hook"]=post-install)"},
      {app("Job", "", "restartPolicy: Never", "envFrom: [{ configMapRef: { name: env } }]",
           "helm.sh/hook: pre-install") +
           object("v1", "ConfigMap", "env", ""),
       "", "hooks_finish", "containers[0].envFrom[0].configMapRef.name",
       R"(metadata.annotations["helm.sh/hook"]=pre-install; metadata.annotations["helm.sh/hook-weight"]="-1")"},
      {app("Job", "", "restartPolicy: Never", "envFrom: [{ secretRef: { name: env } }]", "helm.sh/hook: post-install") +
           object("v1", "Secret", "env", "",
                  "annotations: { helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-succeeded }"),
       "", "hooks_finish", "containers[0].envFrom[0].secretRef.name",
       R"(remove metadata.annotations["helm.sh/hook-delete-policy"])"},
  });
}

TEST_CASE("Slow: a finding mends something that is missing", "[findings]") {
  expect({
      {app("Deployment", "", "serviceAccountName: robot",
           "envFrom: [{ configMapRef: { name: a } }, { secretRef: { name: b, optional: true } }]"),
       "--self-contained", "replicas_converge", "containers[0].envFrom[0].configMapRef.name",
       "add ConfigMap a; add ServiceAccount robot"},
      {app("Deployment", "", "", "env: [{ name: A, valueFrom: { secretKeyRef: { name: db, key: user } } }]") +
           object("v1", "Secret", "db", "stringData: { password: hunter2 }"),
       "--self-contained", "replicas_converge", "containers[0].env[0].valueFrom.secretKeyRef.key", R"(data.user="")"},
      {app("StatefulSet", "", kMountsClaim), "--self-contained", "pods_get_scheduled",
       "volumes[0].persistentVolumeClaim.claimName", "add PersistentVolumeClaim data"},
      {app("Deployment", "", "priorityClassName: high"), "--self-contained", "replicas_converge", "priorityClassName",
       "add PriorityClass high"},
  });
}

TEST_CASE("Slow: a finding mends a container that never exits", "[findings]") {
  expect({
      {app("Job", "", "restartPolicy: Never, initContainers: [{ name: mesh, image: mesh }]", "",
           "kuberace/never-exits: mesh"),
       "", "job_finishes", R"(metadata.annotations["kuberace/never-exits"])", "initContainers[0].restartPolicy=Always"},
      {app("Job", "", "restartPolicy: Never", "env: [{ name: A, value: hunter2 }] }, { name: work, image: work",
           "kuberace/never-exits: main"),
       "", "job_finishes", R"(metadata.annotations["kuberace/never-exits"])",
       R"(remove containers[0]; initContainers=[{name: main, image: "shop:1", env: [...], restartPolicy: Always}])"},
  });
}

TEST_CASE("Slow: a finding mends requests to a stopping pod", "[findings]") {
  expect({
      {app("Deployment", "", "", "}, { name: web, image: web, ports: [{ containerPort: 80 }]") + service(),
       "ROLLOUT ALONE --set proxy_lag=40s", "requests_reach_live_pods", "containers[1].lifecycle.preStop",
       "containers[1].lifecycle.preStop={sleep: {seconds: 45}}; terminationGracePeriodSeconds=75"},
      {app("StatefulSet", "", "terminationGracePeriodSeconds: 3",
           "lifecycle: { preStop: { exec: { command: [sleep, '20'] } } }") +
           service(),
       "ROLLOUT ALONE", "requests_reach_live_pods", "terminationGracePeriodSeconds",
       "terminationGracePeriodSeconds=50"},
      {app("Deployment", "", "", "lifecycle: { preStop: { exec: { command: [quit, hunter2] } } }") + service(),
       "--event drain:any ALONE", "requests_reach_live_pods", "containers[0].lifecycle.preStop",
       R"(containers[0].lifecycle.preStop={exec: {command: [sh, "-c", "sleep 10; exec \"$0\" \"$@\"", ...]}})"},
      {app("Deployment") + service(), "ROLLOUT ALONE --kubernetes 1.28", "requests_reach_live_pods",
       "containers[0].lifecycle.preStop", R"(containers[0].lifecycle.preStop={exec: {command: [sleep, "10"]}})"},
  });
}

TEST_CASE("Slow: a finding mends a Service that goes dark", "[findings]") {
  expect({
      {app("Deployment") + service(), "--event drain:any ALONE", "services_stay_available", "spec.replicas",
       "spec.replicas=2; add PodDisruptionBudget shop"},
      {app("Deployment", "replicas: 2") + service() +
           object("policy/v1", "PodDisruptionBudget", "loose", "spec: { maxUnavailable: 2, selector: {} }"),
       "--event drain:any ALONE", "services_stay_available", "spec.maxUnavailable", "spec.maxUnavailable=1"},
      {app("Deployment", "strategy: { type: Recreate }") + service(), "ROLLOUT ALONE", "services_stay_available",
       "spec.strategy", "spec.strategy={type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}"},
      {app("StatefulSet") + service(), "ROLLOUT ALONE", "services_stay_available", "spec.replicas", "spec.replicas=2"},
  });
}

TEST_CASE("Slow: a finding mends a skew", "[findings]") {
  expect({
      {app("Deployment", "replicas: 2",
           "topologySpreadConstraints: [{ maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: "
           "DoNotSchedule, labelSelector: { matchLabels: { app: shop } } }]") +
           node("n1", "a") + node("n2", "b"),
       "ROLLOUT ALONE", "spread_is_kept", "topologySpreadConstraints[0]",
       "topologySpreadConstraints[0].matchLabelKeys=[pod-template-hash]"},
      {app("Deployment", "replicas: 2",
           "topologySpreadConstraints: [{ maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: "
           "DoNotSchedule, labelSelector: { matchLabels: { app: shop } } }]") +
           node("n1", "a") + node("n2", "b"),
       "ROLLOUT ALONE --kubernetes 1.26", "spread_is_kept", "spec.strategy.type", "spec.strategy.type=Recreate"},
  });
}

TEST_CASE("Slow: a finding mends a webhook that a drain leaves with no pod", "[findings]") {
  const std::string live = boost::replace_first_copy(webhook("first"), "name: first,", "name: first, uid: a,");
  const std::string pod =
      object("v1", "Pod", "shop-a-b",
             "spec: { nodeName: n1, containers: [{ name: main, image: 'shop:1' }] }\nstatus: { phase: Running }",
             "labels: { app: shop, pod-template-hash: a }, "
             "ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: shop-a, uid: b, controller: true }]");
  const std::string manifests = app("Deployment") + service() + live + pod + node("n1", "a") + node("n2", "b");
  const Json remedies = violation_of(manifests, "--event drain:any", "replicas_converge")["counterexample"]["remedies"];
  REQUIRE(remedies.size() == 3);
  CHECK_THAT(changes_in(remedies[0]), Catch::Contains("namespaceSelector") && Catch::Contains("values: [default]"));
  CHECK(changes_in(remedies[1]) == "webhooks[0].failurePolicy=Ignore");
  CHECK(changes_in(remedies[2]) == "spec.replicas=2; add PodDisruptionBudget shop");
}

TEST_CASE("a finding does not keep a Service up by making its rollout hang", "[findings]") {
  const std::string manifests =
      app("Deployment", "strategy: { type: Recreate }", kMountsClaim) + claim("ReadWriteOncePod") + service();
  const Json finding = violation_of(manifests, "ROLLOUT ALONE", "services_stay_available").at("counterexample");
  CHECK(finding.at("remedies").empty());
  CHECK(paths_in(finding).at(0) == "spec.strategy");
}

TEST_CASE("a finding names what refuses a pod, and nothing else, even without trials", "[findings]") {
  const std::string manifests = app("Deployment", "replicas: 2", "serviceAccountName: robot") + node("n1", "a");
  const Json finding =
      violation_of(manifests, "--self-contained --remedies off", "replicas_converge").at("counterexample");
  CHECK(paths_in(finding) == Words{"serviceAccountName"});
  CHECK(finding.at("fields").at(0).at("line") == 7);
  CHECK(finding.at("fields").at(0).at("checked") == false);
  CHECK(finding.at("objects").size() == 1);
}

TEST_CASE("Slow: a finding about a kept node names the pod, its volume and the annotation", "[findings]") {
  const std::string manifests =
      app("Deployment", "replicas: 2", "volumes: [{ name: cache, emptyDir: {} }]") + node("n1", "a") + node("n2", "a");
  std::string pods;
  for (const char* name : {"n1", "n2"}) {
    pods +=
        object("v1", "Pod", fmt::format("shop-a-{}", name),
               fmt::format("spec: {{ nodeName: {}, volumes: [{{ name: cache, emptyDir: {{}} }}], "
                           "containers: [{{ name: main, image: 'shop:1' }}] }}\nstatus: {{ phase: Running }}",
                           name),
               "labels: { app: shop, pod-template-hash: a }, "
               "ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: shop-a, uid: b, controller: true }]");
  }
  const Json property = violation_of(manifests + pods, "--autoscaler 1.34 ALONE", "can_scale_down");
  CHECK_THAT(property.at("note").get<std::string>(),
             Catch::Contains("shop-a-n1") && Catch::Contains("volume cache") && Catch::Contains("Checked remedy") &&
                 Catch::Contains(R"(safe-to-evict"]: "true" in Deployment shop)"));
}

}  // namespace
}  // namespace support::diagnoses
