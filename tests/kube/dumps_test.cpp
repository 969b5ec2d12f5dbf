// The output of `kubectl get -o yaml`, whose status is the starting state.
#include "app_fixture.hpp"

namespace kr::kube::testing {
namespace {

std::string running_pod(const std::string& metadata, const std::string& image = "web:1", const char* ready = "True") {
  return pod(metadata, "nodeName: n," + with_image(image),
             fmt::format("status: {{phase: Running, conditions: [{{type: Ready, status: '{}'}}]}},", ready));
}

std::string replica(const std::string& name, const std::string& hash) {
  return name + ", labels: {app: web, pod-template-hash: " + hash + "}" + owned_by("ReplicaSet", "web-" + hash);
}

std::string owned_replica_set(const std::string& hash, int replicas, const std::string& image, int year) {
  const std::string labels = "labels: {app: web, pod-template-hash: " + hash + "}";
  return object("apps/v1", "ReplicaSet",
                fmt::format("web-{}, creationTimestamp: '{}-01-01T00:00:00Z', {}{}", hash, year, labels,
                            owned_by("Deployment", "web")),
                fmt::format("spec: {{replicas: {}, template: {{metadata: {{{}}}, {}}}}}", replicas, labels,
                            pod_spec(with_image(image))));
}

View slot_named(const Subject& subject, const std::string& name) {
  const Strings all = names(subject, "pods");
  return input(subject, "pods")[std::ranges::find(all, name) - all.begin()];
}

}  // namespace

TEST_CASE("A Deployment's ReplicaSets and Pods are its starting state", "[kube]") {
  const Subject subject = load_text(
      node("n") + running_pod(replica("old", "b")) +
          running_pod(replica("leaving", "b") + ", deletionTimestamp: soon") +
          running_pod(replica("new", "c"), "web:2", "False") + pod(replica("waiting", "c"), with_image("web:2")) +
          pod(replica("evicted", "a"), "", "status: {phase: Failed},") + owned_replica_set("c", 2, "web:2", 2020) +
          owned_replica_set("b", 1, "web:1", 2021) + owned_replica_set("a", 0, "web:0", 2019) +
          app_manifest("Deployment", "web", "replicas: 2,", with_image("web:2")),
      {.events = {"delete:pod/old"}});
  const View workloads = input(subject, "workloads");
  CHECK(names(subject, "apps") == Strings{"web"});
  CHECK(workloads.column<std::string>("image") == Strings{"web:1", "web:2"});
  CHECK(input(subject, "apps")[0]["template"].number() == 1);
  CHECK(workloads[0]["template"]["starting_replicas"].number() == 1);
  CHECK(workloads[1]["labels"][1]["value"].text() == "c");

  CHECK(slot_named(subject, "old")["start"]["ready"].flag());
  CHECK(members(slot_named(subject, "old")["deleted_by"]) == Numbers{0});
  CHECK(slot_named(subject, "leaving")["start"]["terminating"].flag());
  CHECK(slot_named(subject, "new")["workload"].number() == 1);
  CHECK(slot_named(subject, "new")["start"]["running"].flag());
  CHECK_FALSE(slot_named(subject, "new")["start"]["ready"].flag());
  CHECK(slot_named(subject, "waiting")["start"]["node"].is_none());
  CHECK(mentions(subject.assumptions, "in the middle of a rollout"));
  CHECK(std::ranges::count(names(subject, "pods"), "evicted") == 0);
  CHECK(subject.ignored.empty());
}

TEST_CASE("Without ReplicaSets, the status or else the images tell which Pods are up to date", "[kube]") {
  const std::string pods = node("n") + running_pod(replica("p", "a")) + running_pod(replica("q", "b"), "web:2");
  const auto template_of_p = [&](const std::string& status) {
    const Subject subject =
        load_text(pods + app_manifest("Deployment", "web", "replicas: 2,", with_image("web:2"), status));
    const View workloads = input(subject, "workloads");
    REQUIRE(workloads.size() == 2);
    CHECK(workloads[0]["node_name"].is_none());
    CHECK(workloads[0]["template"]["starting_replicas"].number() == 1);
    CHECK(workloads[1]["template"]["starting_replicas"].number() == 1);
    return slot_named(subject, "p")["workload"].number();
  };
  CHECK(template_of_p("") == 0);
  CHECK(template_of_p(
            "status: {conditions: [{type: Progressing, message: 'ReplicaSet \"web-a\" is progressing.'}]},") == 1);
}

TEST_CASE("A StatefulSet's Pods keep their ordinals and revisions", "[kube]") {
  const auto member = [](const std::string& name, const std::string& hash) {
    return running_pod(name + ", labels: {app: db, controller-revision-hash: " + hash + "}" +
                       owned_by("StatefulSet", "db"));
  };
  const std::string set = node("n") + app_manifest("StatefulSet", "db", "replicas: 2,", with_image("web:1"),
                                                   "status: {updateRevision: new},");
  const Subject subject = load_text(set + member("db-1", "new") + member("db-0", "old"));
  const View pods = input(subject, "pods");
  std::vector<Numbers> present;
  for (size_t i = 0; i < pods.size(); ++i) {
    if (!pods[i]["start"].is_none()) present.push_back({pods[i]["workload"].number(), pods[i]["ordinal"].number()});
  }
  CHECK(present == std::vector<Numbers>{{0, 0}, {1, 1}});
  CHECK(text_refusal(set + member("db-x", "new")).code == "bad-value");
}

TEST_CASE("A DaemonSet's Pod keeps its room on a node that was tainted later", "[kube]") {
  const std::string fields = "priority: 1, priorityClassName: high," + requesting("cpu: 1");
  const Subject subject = load_text(node("n", "taints: [{key: k, effect: NoSchedule}]") + daemon_set("logs", fields) +
                                    pod("logs-x" + owned_by("DaemonSet", "logs"), "nodeName: n," + fields) +
                                    pod("logs-y" + owned_by("DaemonSet", "logs"), fields) + job("j"));
  CHECK(names(subject, "workloads") == Strings{"logs", "j"});
  CHECK(slot_named(subject, "logs-x")["start"]["node"].number() == 0);
  CHECK(input(subject, "nodes")[0]["daemon_requests"][0].number() == 1000);
  CHECK(mentions(subject.ignored, "Pod logs-y: not modelled, as it has no node yet"));
}

TEST_CASE("A Job starts with its counts and its unfinished Pods", "[kube]") {
  const std::string owner = owned_by("Job", "etl");
  const Subject subject =
      load_text(node("n") +
                object("batch/v1", "Job", "etl",
                       "status: {succeeded: 1, failed: 3}, spec: {completions: 4, template: {" +
                           pod_spec("restartPolicy: Never,") + "}}") +
                pod("done" + owner, "", "status: {phase: Succeeded},") + running_pod("busy" + owner) +
                running_pod("counted, deletionTimestamp: soon" + owner));
  const View etl = input(subject, "workloads")[0]["job"];
  CHECK(etl["succeeded"].number() == 1);
  CHECK(etl["failed"].number() == 2);
  CHECK(slot_named(subject, "busy")["start"]["running"].flag());
  CHECK(subject.ignored.empty());
}

TEST_CASE("What a dump has and the model cannot start from is reported", "[kube]") {
  const auto [text, remark] = GENERATE(table<std::string, std::string>({
      {app_manifest("Deployment", "web, deletionTimestamp: now") + owned_replica_set("a", 1, "web:1", 2020) +
           running_pod(replica("p", "a")),
       "Pod p: not modelled, as its owner, ReplicaSet web-a, is not"},
      {cron_job("c") + job("c-1" + owned_by("CronJob", "c")) + running_pod("p" + owned_by("Job", "c-1")),
       "its owner, Job c-1, is not"},
      {app_manifest("ReplicaSet", "set") + pod("p" + owned_by("ReplicaSet", "set"), "nodeSelector: {pool: a},"),
       "Pod p: its node selectors are not its template's"},
  }));
  const Subject subject = load_text(node("n") + text + job("plain"));
  CHECK(mentions(subject.ignored, remark));
}

TEST_CASE("A Pod whose container waits in vain is stuck", "[kube]") {
  const std::string list = GENERATE("containerStatuses", "initContainerStatuses");
  const auto waiting = [&](const std::string& name, const std::string& reason) {
    return pod(replica(name, "a"), "nodeName: n,",
               fmt::format("status: {{phase: Running, {}: [{{state: {{waiting: {{reason: {}}}}}}}]}},", list, reason));
  };
  const Subject subject = load_text(node("n") + app_manifest("Deployment", "web", "replicas: 3,") +
                                    waiting("crashing", "CrashLoopBackOff") + waiting("starting", "ContainerCreating") +
                                    pod(replica("unbound", "a")));
  CHECK(slot_named(subject, "crashing")["start"]["stuck"].flag());
  CHECK_FALSE(slot_named(subject, "crashing")["start"]["ready"].flag());
  CHECK_FALSE(slot_named(subject, "starting")["start"]["stuck"].flag());
  CHECK(mentions(subject.assumptions, "stuck_pods_recover=true, but their replacements are healthy: crashing."));
  CHECK(mentions(subject.assumptions, "Other pods that are not Ready"));
  CHECK_FALSE(mentions(load_text(pod("plain")).assumptions, "Ready"));
}

TEST_CASE("A Pod's finalizers are reported once, but for the Job controller's", "[kube]") {
  const std::string image = GENERATE("web:1", "web:2");
  const Subject subject =
      load_text(node("n") + app_manifest("Deployment", "web", "", with_image("web:1")) +
                running_pod(replica("held", "a") + ", finalizers: [example.com/hold]", image) + job("etl") +
                running_pod("tracked, finalizers: [batch.kubernetes.io/job-tracking]" + owned_by("Job", "etl")));
  REQUIRE(subject.ignored.size() == 1);
  CHECK(mentions(subject.ignored, "Pod held: metadata.finalizers is not modelled"));
}

TEST_CASE("A paused Deployment starts with no replicas unless the input shows some", "[kube]") {
  const auto starting = [](const std::string& status, const std::string& others) {
    const Subject subject = load_text(
        node("n") + app_manifest("Deployment", "web", "replicas: 2, paused: true,", with_image("web:1"), status) +
        others);
    return input(subject, "workloads")[0]["template"]["starting_replicas"].number();
  };
  CHECK(starting("", "") == 0);
  CHECK(starting("status: {observedGeneration: 1},", "") == 0);
  CHECK(starting("status: {replicas: 2},", "") == 2);
  CHECK(starting("", running_pod(replica("p", "a"))) == 2);
}

TEST_CASE("A Job keeps its finished pods unless something clears them away", "[kube]") {
  const auto [text, keeps] = GENERATE(table<std::string, bool>({
      {job("j"), true},
      {job("j", "ttlSecondsAfterFinished: 0,"), false},
      {job("j, annotations: {helm.sh/hook-delete-policy: before-hook-creation}"), true},
      {job("j, annotations: {helm.sh/hook-delete-policy: 'hook-failed,hook-succeeded'}"), false},
      {cron_job("c"), true},
      {cron_job("c", "schedule: '@hourly', successfulJobsHistoryLimit: 0,"), false},
  }));
  const Subject subject = load_text(text);
  CHECK(input(subject, "workloads")[0]["job"]["keeps_pods"].flag() == keeps);
}

TEST_CASE("A Node that is not Ready starts as lost", "[kube]") {
  const Subject subject =
      load_text(node("n") + object("v1", "Node", "m", "status: {conditions: [{type: Ready, status: Unknown}]}") +
                running_pod("p"));
  CHECK(input(subject, "nodes").column<bool>("lost") == std::vector{false, true});
  CHECK(slot_named(subject, "p")["start"]["ready"].flag());
}

}  // namespace kr::kube::testing
