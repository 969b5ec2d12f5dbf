#include "base/units.hpp"
#include "fixture.hpp"

namespace kr::kube::testing {
namespace {

View first(const Subject& subject) { return input(subject, "workloads")[0]; }

Numbers requests(const std::string& pod_fields, const Request& request = {}) {
  return first(load_text(pod("p", pod_fields), request))["requests"].all<std::int64_t>();
}

}  // namespace

TEST_CASE("A plain Job gets Kubernetes' defaults", "[kube]") {
  const Subject subject = load_text(job("etl"));
  const View etl = first(subject);
  CHECK(etl["namespace"].text() == "default");
  CHECK(etl["origin"].as<Origin>().line == 2);
  CHECK(etl["owner_kind"].text() == "Job");
  CHECK(etl["job"]["parallelism"].number() == 1);
  CHECK(etl["job"]["completions"].number() == 1);
  CHECK(etl["job"]["backoff_limit"].number() == 6);
  CHECK_FALSE(etl["job"]["work_queue"].flag());
  CHECK(etl["grace_period"].number() == 30'000);
  CHECK(etl["tolerations"].column<std::int64_t>("period") == Numbers{300'000, 300'000});
  CHECK(etl["labels"].column<std::string>("key") == Strings{"batch.kubernetes.io/job-name", "job-name"});
  CHECK(etl["node_name"].is_none());
  CHECK(etl["safe_to_evict"].is_none());
  CHECK(names(subject, "pods") == Strings{"etl-0", "etl-1"});
  CHECK(input(subject, "kubernetes_release").number() == 1034);
  CHECK_FALSE(input(subject, "has_autoscaler").flag());
  CHECK(subject.ignored.empty());
}

TEST_CASE("Work queues, suspension and the replacement policy", "[kube]") {
  const Subject queue = load_text(job("etl", "parallelism: 4, suspend: true,"));
  CHECK(first(queue)["job"]["work_queue"].flag());
  CHECK(first(queue)["job"]["completions"].number() == 4);
  CHECK(first(queue)["job"]["parallelism"].number() == 0);

  const std::string with_policy = job("etl", "podFailurePolicy: {rules: []},");
  const Subject recent = load_text(with_policy);
  CHECK(first(recent)["job"]["replaces_only_failed"].flag());
  CHECK(first(recent)["job"]["has_failure_policy"].flag());
  const Subject old = load_text(with_policy, {.kubernetes = "1.18"});
  CHECK_FALSE(first(old)["job"]["replaces_only_failed"].flag());
  CHECK_FALSE(first(old)["job"]["has_failure_policy"].flag());
  CHECK(mentions(old.ignored, "has no effect before Kubernetes 1.26"));
}

TEST_CASE("A Job and its pod each have a deadline", "[kube]") {
  const Subject subject = load_text(job("j", "activeDeadlineSeconds: 60,", "activeDeadlineSeconds: 5,"));
  CHECK(first(subject)["job"]["active_deadline"].number() == 60'000);
  CHECK(first(subject)["active_deadline"].number() == 5000);
  const Subject plain = load_text(job("j"));
  CHECK(first(plain)["job"]["active_deadline"].number() == kUnbounded);
  CHECK(first(plain)["active_deadline"].number() == kUnbounded);
}

TEST_CASE("Images are matched and pulled as a container runtime names them", "[kube]") {
  const auto [image, entry, missing, always_pulls] = GENERATE(table<std::string, std::string, bool, bool>({
      {"nginx", "docker.io/library/nginx:latest", true, true},
      {"index.docker.io/library/nginx:latest", "nginx", true, true},
      {"docker.io/team/app:1", "other, team/app:1", true, false},
      {"nginx:1.27", "nginx", false, false},
      {"example.invalid:5000/nginx", "nginx", false, true},
      {"nginx:1.27@sha256:ab", "nginx:1.27", true, false},
      {"nginx@sha256:ab", "nginx@sha256:cd", false, false},
  }));
  CAPTURE(image, entry);
  const Subject subject =
      load_text(pod("p", "containers: [{image: '" + image + "'}],"), {.settings = {{"missing_images", {entry}}}});
  CHECK(first(subject)["image_missing"].flag() == missing);
  CHECK(first(subject)["always_pulls"].flag() == always_pulls);
}

TEST_CASE("A scenario lists missing images, and hears of those that match nothing", "[kube]") {
  const std::string text = pod("p", "containers: [{image: 'app:1'}], initContainers: [{image: 'setup:1'}],");
  CHECK(first(load_text(text))["image"].text() == "app:1");
  CHECK(first(load_text(scenario("set: {missing_images: 'app:1'}") + text))["image_missing"].flag());
  CHECK(load_text(scenario("set: {missing_images: []}") + text).warnings.empty());

  const Subject subject = load_text(scenario("set: {missing_images: [app, 'setup:1', 'setop:1']}") + text);
  CHECK(subject.settings.at("missing_images").text == "app,setup:1,setop:1");
  CHECK(first(subject)["image"].text() == "setup:1");
  REQUIRE(subject.warnings.size() == 2);
  CHECK_THAT(subject.warnings[0], Catch::EndsWith("did you mean 'app:1'?"));
  CHECK_THAT(subject.warnings[1], Catch::EndsWith("did you mean 'setup:1'?"));
}

TEST_CASE("A pod's request follows the scheduler's formula", "[kube]") {
  CHECK(requests("containers: [{resources: {limits: {cpu: 1, memory: 1Ki}, requests: {cpu: 100m}}}],") ==
        Numbers{100, 1024, 1});
  CHECK(requests(requesting("example.com/gpu: 2, example.com/unused: 0")) == Numbers{0, 0, 1, 2});

  const std::string sidecar = "{restartPolicy: Always, resources: {requests: {cpu: 1}}}";
  const std::string setup = "{resources: {requests: {cpu: 5}}}";
  const auto with_init = [](const std::string& list) {
    return "initContainers: [" + list + "], " + requesting("cpu: 2");
  };
  CHECK(requests(with_init(sidecar)).front() == 3000);
  CHECK(requests(with_init(sidecar), {.kubernetes = "1.27"}).front() == 2000);
  CHECK(requests(with_init(sidecar + "," + setup)).front() == 6000);
  CHECK(requests(with_init(setup + "," + sidecar) + "runtimeClassName: kata, overhead: {cpu: 10m},").front() == 5010);
}

TEST_CASE("Tolerations, priority, and what the autoscaler asks of a pod", "[kube]") {
  const Subject subject = load_text(pod("p, annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'}",
                                        "tolerations: [{operator: Exists}], priorityClassName: system-node-critical,"));
  REQUIRE(first(subject)["tolerations"].size() == 1);
  CHECK(first(subject)["tolerations"][0]["effect"].is_none());
  CHECK(first(subject)["priority"].number() == 2'000'001'000);
  CHECK_FALSE(first(subject)["safe_to_evict"].flag());

  const auto local = [](const std::string& metadata, const std::string& source, const char* release) {
    const std::string text = pod(metadata, "volumes: [{name: tmp, " + source + "}],");
    return first(load_text(text, {.autoscaler = release}))["local_storage"].flag();
  };
  CHECK(local("p", "emptyDir: {}", "1.34"));
  CHECK(local("p", "emptyDir: {medium: Memory}", "1.26"));
  CHECK_FALSE(local("p", "emptyDir: {medium: Memory}", "1.27"));
  CHECK_FALSE(local("p", "configMap: {name: c}", "1.34"));
  CHECK_FALSE(local("p, annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: 'a,tmp'}",
                    "hostPath: {path: /tmp}", "1.34"));
}

TEST_CASE("What the API server would reject is refused", "[kube]") {
  const auto [text, complaint] = GENERATE(table<std::string, std::string>({
      {object("batch/v1", "Job", "j", "spec: {template: {" + pod_spec("") + "}}"), "must be Never or OnFailure"},
      {job("j", "parallelism: -1,"), "spec.parallelism must be from 0"},
      {job("j", "completions: many,"), "must be a whole number"},
      {job("j", "podFailurePolicy: {rules: []}, podReplacementPolicy: TerminatingOrFailed,"), "must be Failed"},
      {job("j", "activeDeadlineSeconds: -1,"), "spec.activeDeadlineSeconds must be from 0"},
      {job("j", "activeDeadlineSeconds: 5m,"), "must be a whole number"},
      {pod("p", "activeDeadlineSeconds: 0,"), "must be from 1"},
      {daemon_set("d", "activeDeadlineSeconds: 5,"), "must not be set in a DaemonSet"},
      {pod("p", "containers: [{imagePullPolicy: always}],"), "cannot be 'always'"},
      {pod("p", "containers: [],"), "spec.containers must not be empty"},
      {pod("p", requesting("memory: 1GB")), "requests.memory must be a quantity"},
      {pod("p", "containers: [{resources: {requests: {cpu: 2}, limits: {cpu: 1}}}],"), "more than its limit"},
      {pod("p", "tolerations: [{value: v}],"), "must be Exists"},
      {pod("p", "tolerations: [{key: k, tolerationSeconds: 1}],"), "needs the effect NoExecute"},
      {pod("p", "tolerations: [{key: k, effect: NoShedule}],"), "cannot be 'NoShedule'"},
      {pod("p", "nodeSelector: [a],"), "must be a mapping"},
      {pod("''"), "metadata.name is required"},
      {"\nmetadata: {name: p}", "kind is required"},
  }));
  const Diagnostic error = text_refusal(text);
  CHECK_THAT(error.message, Catch::Contains(complaint));
  CHECK(error.span.line == 2);
}

TEST_CASE("Whatever matters and is not modelled gets one line", "[kube]") {
  const auto [text, remark] = GENERATE(table<std::string, std::string>({
      {object("example.com/v1", "Job", "j", ""), "its apiVersion is example.com/v1"},
      {job("j", "completionMode: Indexed, completions: 1, backoffLimitPerIndex: 50,"), "is taken as 20"},
      {pod("p", "readinessGates: [{conditionType: g}],"), "readinessGates"},
      {object("v1", "ResourceQuota", "q", "spec: {hard: {count/jobs.batch: 0}}"), "count/jobs.batch may be used up"},
      {object("autoscaling/v2", "HorizontalPodAutoscaler", "h",
              "spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}"),
       "its target, Deployment web, is not"},
      {pod("p", "schedulingGates: [{name: g}],"), "schedulingGates"},
      {pod("p", "volumes: [{name: v, awsElasticBlockStore: {volumeID: c}}],"), "awsElasticBlockStore"},
      {pod("p" + owned_by("ReplicaSet", "web")), "its owner, ReplicaSet web, is not modelled"},
  }));
  const Subject subject = load_text(text + job("plain"));
  REQUIRE(subject.ignored.size() == 1);
  CHECK_THAT(subject.ignored.front(), Catch::Contains(remark));
}

TEST_CASE("Preferences and container details need no line", "[kube]") {
  CHECK(
      load_text(pod("p",
                    "affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: "
                    "[{weight: 1, podAffinityTerm: {topologyKey: zone}}]}}, "
                    "topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}], "
                    "schedulingGates: [], "
                    "dnsPolicy: Default, containers: [{env: [{name: A}], ports: [{containerPort: 80}]}],"))
          .ignored.empty());
}

TEST_CASE("A pod that the model cannot represent is ignored whole", "[kube]") {
  const std::string text =
      GENERATE(pod("p, deletionTimestamp: now"),
               object("batch/v1", "Job", "p, uid: u", "status: {conditions: [{type: Failed, status: 'True'}]}"));
  const Subject subject = load_text(text + job("plain"));
  CHECK(names(subject, "workloads") == Strings{"plain"});
  CHECK(mentions(subject.ignored, " p: not modelled, as "));
}

TEST_CASE("With no workload there is nothing to check", "[kube]") {
  const Diagnostic error = text_refusal(pod("web, deletionTimestamp: now") + daemon_set("logs", "") + autoscaler());
  CHECK(error.code == "nothing-to-check");
  CHECK_THAT(error.hint, Catch::Contains("Pod web: not modelled"));
}

TEST_CASE("Built-in kinds that leave pods alone get no line", "[kube]") {
  const Subject subject =
      load_text(object("v1", "Service", "a", "") + object("v1", "Secret", "a", "") + object("v1", "Service", "b", "") +
                object("v1", "Service", "c", "") + object("example.com/v1", "Service", "d", "") + job("j"));
  CHECK(subject.ignored.size() == 1);
  CHECK(mentions(subject.ignored, "input.yaml:10: Service d: not modelled"));
}

TEST_CASE("PriorityClasses give priorities, wherever they come in the input", "[kube]") {
  const auto priority_class = [](const std::string& name, const std::string& fields) {
    return object("scheduling.k8s.io/v1", "PriorityClass", name, fields);
  };
  const Subject subject =
      load_text(pod("a", "priorityClassName: gold,") + pod("b") + priority_class("gold", "value: 900") +
                priority_class("usual", "value: -5, globalDefault: true"));
  CHECK(input(subject, "workloads").column<std::int64_t>("priority") == Numbers{900, -5});
}

TEST_CASE("Quoted names and labels stay text", "[kube]") {
  const Subject subject =
      load_text(node("'010', labels: {'1.10': '1e3', 'on': 'no'}") +
                pod("'1.20', namespace: '007', labels: {v: '1.0'}", "nodeSelector: {'1.10': '1e3', 'on': 'no'},") +
                pod("'true'", "nodeSelector: {'1.10': '1000'},"));
  CHECK(names(subject, "nodes") == Strings{"010"});
  CHECK(names(subject, "workloads") == Strings{"1.20", "true"});
  CHECK(first(subject)["namespace"].text() == "007");
  CHECK(first(subject)["labels"][0]["value"].text() == "1.0");
  CHECK(first(subject)["selects"][0].flag());
  CHECK_FALSE(input(subject, "workloads")[1]["selects"][0].flag());
}

TEST_CASE("Lists give way to their items", "[kube]") {
  const Subject subject = load_text(R"({"apiVersion": "v1", "kind": "List", "items": [
    {"apiVersion": "v1", "kind": "PodList", "items": [
      {"metadata": {"name": "p", "labels": null}, "spec": {"nodeName": "n", "containers": [{}]},
       "status": {"phase": "Running"}}]}]})");
  CHECK(first(subject)["origin"].as<Origin>().line == 3);
  CHECK(input(subject, "pods")[0]["start"]["running"].flag());
  CHECK(first(subject)["restart_policy"].text() == "Always");
}

TEST_CASE("Pod slots are counted and named", "[kube]") {
  const std::string wide = job("w", "parallelism: 9, completions: 4,");
  CHECK(names(load_text(wide), "pods").size() == 5);
  CHECK(names(load_text(wide, {.settings = {{"pods_per_job", {"16"}}}}), "pods").size() == 16);
  CHECK(text_refusal(wide, {.settings = {{"pods_per_job", {"17"}}}}).code == "bad-value");

  CHECK(names(load_text(pod("p") + pod("p, namespace: b") + pod("q, namespace: b")), "pods") ==
        Strings{"default/p", "b/p", "q"});
  CHECK(names(load_text(job("j") + pod("j-0")), "pods") == Strings{"j-0", "j-1", "j-0#2"});
  CHECK(names(load_text(pod("p") + pod("p, namespace: default")), "pods") == Strings{"p"});

  std::string many;
  for (int i = 0; i < 65; ++i) many += pod(fmt::format("p{}", i));
  CHECK(input(load_text(many), "pod_slots").number() == 65);
}

TEST_CASE("Daemons take room where they run, once", "[kube]") {
  const std::string taint = "taints: [{key: k, effect: NoSchedule}]";
  const Subject subject = load_text(
      node("plain") + node("tainted", taint) + node("tainted-later", taint) + node("other, labels: {skip: x}") +
          daemon_set("logs",
                     requesting("cpu: 100m") +
                         "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
                         "{nodeSelectorTerms: [{matchExpressions: [{key: skip, operator: DoesNotExist}]}]}}},") +
          pod("logs-a" + owned_by("DaemonSet", "logs"), "nodeName: plain," + requesting("cpu: 100m")) +
          pod("logs-b" + owned_by("DaemonSet", "logs"), "nodeName: tainted-later," + requesting("cpu: 100m")) +
          pod("mirror" + owned_by("Node", "plain"), "nodeName: plain," + requesting("cpu: 7m")) + job("etl"),
      {.autoscaler = "1.34"});
  const auto taken = [&](size_t index) {
    return input(subject, "nodes")[index]["daemon_requests"].all<std::int64_t>();
  };
  CHECK(taken(0) == Numbers{107, 0, 2});
  CHECK(taken(1) == Numbers{0, 0, 0});
  CHECK(taken(2) == Numbers{100, 0, 1});
  CHECK(taken(3) == Numbers{0, 0, 0});
  CHECK(names(subject, "workloads") == Strings{"etl"});
  CHECK(mentions(subject.assumptions, "its own are not followed"));
}

TEST_CASE("A field that has strayed into a container, or out of a pod's spec, is refused", "[kube]") {
  CHECK(text_refusal(pod("p", "containers: [{nodeSelector: {a: b}}],")).hint == "it belongs in spec");
  CHECK(text_refusal(pod("p", "initContainers: [{resource: {a: b}}],")).hint == "did you mean 'resources'?");
  CHECK(text_refusal(pod("p", "", "tolerations: [{operator: Exists}],")).hint == "it may belong in spec");
  CHECK(load_text(pod("p", "containers: [{name: a, tty: true, workingDir: /, args: [b]}],")).ignored.empty());
}

}  // namespace kr::kube::testing
