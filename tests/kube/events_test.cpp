// Faults and events.
#include "app_fixture.hpp"

namespace kr::kube::testing {
namespace {

Subject load_applying(const std::string& initial, const Strings& applied, const Strings& earlier_events = {}) {
  Folder folder;
  Request request{.targets = {folder.write("initial.yaml", initial)}, .events = earlier_events};
  for (const std::string& text : applied) {
    request.events.push_back("apply:" + folder.write(fmt::format("event-{}.yaml", request.events.size()), text));
  }
  return load_one(request);
}

}  // namespace

TEST_CASE("Faults come from the options, or else from the scenario", "[kube]") {
  const std::string text = scenario("faults: [container-crash, kubelet-restart=2]") + job("j");
  const Subject subject = load_text(text);
  CHECK(input(subject, "faults").column<bool>("allowed") ==
        std::vector{false, true, false, true, false, false, false, false, false, false, false});
  CHECK(input(subject, "faults")[1]["most"].is_none());
  CHECK(input(subject, "faults")[3]["most"].number() == 2);
  CHECK(mentions(subject.assumptions, "container-crash (any number of times), kubelet-restart (at most 2 times)"));

  const Subject replaced = load_text(text, {.faults = {"image-pull=100"}});
  CHECK(input(replaced, "faults").column<bool>("allowed") ==
        std::vector{true, false, false, false, false, false, false, false, false, false, false});
  CHECK(mentions(load_text(job("j")).assumptions, "no faults"));

  for (const char* fault : {"image-pull=0", "image-pull=101", "image-pull=", "image-pull=x"}) {
    CHECK_THAT(text_refusal(text, {.faults = {fault}}).message, Catch::Contains("from 1 to 100"));
  }
  CHECK_THAT(text_refusal(text, {.faults = {"image-pull", "image-pull=1"}}).message, Catch::Contains("twice"));
  CHECK(text_refusal(text, {.faults = {"cloud-error"}}).code == "unusable-option");
  CHECK(input(load_text(text, {.autoscaler = "1.34", .faults = {"cloud-error"}}), "faults")[9]["allowed"].flag());
}

TEST_CASE("An event adds Jobs, Pods and CronJobs, and the made-up nodes suit them", "[kube]") {
  const Subject subject = load_applying(
      job("old"), {job("old") + job("new", "", "nodeSelector: {disk: ssd},") + object("v1", "ConfigMap", "web", ""),
                   pod("p", "nodeName: n,", "status: {phase: Running},") + cron_job("c")});
  const View workloads = input(subject, "workloads");
  CHECK(names(subject, "workloads") == Strings{"old", "new", "p", "c", "c"});
  CHECK(workloads[0]["applied_by"].is_none());
  CHECK(workloads[1]["applied_by"].number() == 0);
  CHECK(workloads[1]["selects"][0].flag());
  CHECK(workloads[2]["applied_by"].number() == 1);
  CHECK(input(subject, "cron_jobs")[0]["revisions"][0]["applied_by"].number() == 1);
  CHECK(input(subject, "event_count").number() == 2);
  CHECK(mentions(subject.assumptions, "event-1.yaml is applied once"));
  CHECK(mentions(subject.assumptions, "are left out: 1 ConfigMap."));
  CHECK(names(load_applying(node("n"), {job("j")}), "workloads") == Strings{"j"});
}

TEST_CASE("Each event that changes a CronJob adds a revision", "[kube]") {
  const std::string original = cron_job("c");
  const Subject subject =
      load_applying(original, {cron_job("c", "schedule: '@hourly',", "containers: [{command: [changed]}],"), original});
  CHECK(names(subject, "cron_jobs") == Strings{"c"});
  CHECK(input(subject, "most_revisions").number() == 3);
  CHECK(input(subject, "cron_jobs")[0]["revisions"][2]["applied_by"].number() == 1);
  const View revised = input(subject, "workloads")[2];
  CHECK(revised["job"]["revision"].number() == 1);
  CHECK(revised["job"]["slot"].number() == 0);
  CHECK(revised["applied_by"].is_none());
  CHECK_THAT(revised["origin"].as<Origin>().file, Catch::EndsWith("event-0.yaml"));
  CHECK(names(subject, "pods").at(4) == "c-c-0");
}

TEST_CASE("An event that the model cannot follow is refused", "[kube]") {
  const std::string initial = job("j", "parallelism: 1, completions: 2,") + pod("p") + cron_job("c") + node("n") +
                              daemon_set("d", "") + kubelet("maxPods: 9") + autoscaler();
  const auto [applied, complaint] = GENERATE_COPY(table<std::string, std::string>({
      {job("j", "parallelism: 2, completions: 2,"), "cannot change Job j"},
      {pod("p, labels: {a: b}"), "cannot change Pod p"},
      {node("n", "unschedulable: true"), "cannot change Node n"},
      {node("m"), "cannot add Node m"},
      {daemon_set("e", ""), "cannot add DaemonSet e"},
      {pod("d-1" + owned_by("DaemonSet", "d")), "cannot add the DaemonSet or mirror Pod d-1"},
      {kubelet("maxPods: 10"), "cannot change KubeletConfiguration"},
      {autoscaler("--v=4"), "cannot change Deployment scaler"},
      {initial, "changes nothing"},
      {job("j, namespace: default", "completions: 2, parallelism: 1,"), "changes nothing"},
      {cron_job("c, labels: {a: b}"), "changes nothing"},
      {object("v1", "Service", "web", ""), "changes nothing"},
      {"# empty", "no YAML or JSON document"},
  }));
  const Strings events{applied};
  CHECK_THAT(refusal_of([&] { load_applying(initial, events); }).message, Catch::Contains(complaint));
}

TEST_CASE("An app's immutable fields change only once it is deleted", "[kube]") {
  const auto web = [](const std::string& kind, const std::string& fields) {
    return object("apps/v1", kind, "web",
                  "spec: {" + fields + ", template: {metadata: {labels: {a: b, c: d}}, " + pod_spec("") + "}}");
  };
  const std::string kind = GENERATE("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet");
  const std::string before = web(kind, "selector: {matchLabels: {a: b}}");
  const Strings after{web(kind, "selector: {matchLabels: {a: b, c: d}}")};
  CHECK_THAT(refusal_of([&] { load_applying(before, after); }).message, Catch::Contains("spec.selector is immutable"));
  CHECK_NOTHROW(load_applying(before, after, {"delete:" + kind + "/web"}));
}

TEST_CASE("A new strategy alone is refused as not modelled", "[kube]") {
  const Strings paused{app_manifest("Deployment", "web", "paused: true,")};
  const Diagnostic error = refusal_of([&] { load_applying(app_manifest("Deployment", "web"), paused); });
  CHECK_THAT(error.message, Catch::Contains("strategy, partition or pause is not modelled yet"));
  CHECK_THAT(error.hint, Catch::Contains("as a target instead"));
}

TEST_CASE("A changed template is a new workload, and a rollback reuses the old one", "[kube]") {
  const std::string original = app_manifest("Deployment", "web", "replicas: 2,", with_image("web:1"));
  const Subject subject = load_applying(
      original, {app_manifest("Deployment", "web", "strategy: {type: Recreate},", with_image("web:2")), original});
  const View templates = input(subject, "workloads");
  REQUIRE(templates.size() == 2);
  CHECK(templates[1]["template"]["strategy"].text() == "Recreate");
  CHECK(templates[1]["template"]["starting_replicas"].number() == 0);
  CHECK_THAT(templates[1]["origin"].as<Origin>().file, Catch::EndsWith("event-0.yaml"));
  CHECK(templates[0]["labels"][1]["key"].text() == "pod-template-hash");
  CHECK(templates[0]["labels"][1]["value"].text() != templates[1]["labels"][1]["value"].text());
  const View changes = input(subject, "apps")[0]["changes"];
  CHECK(changes[0]["template"].number() == 1);
  CHECK(changes[1]["template"].number() == 0);
  CHECK(changes[1]["replicas"].number() == 2);
}

TEST_CASE("An apply without replicas resets them only if the last manifest had them", "[kube]") {
  const auto web = [](const std::string& spec, const std::string& image) {
    return app_manifest("Deployment", "web", spec, with_image(image));
  };
  const Subject subject = load_applying(web("replicas: 2,", "web:1"), {web("", "web:2"), web("", "web:3")});
  const View changes = input(subject, "apps")[0]["changes"];
  CHECK(changes[0]["replicas"].number() == 1);
  CHECK(changes[1]["replicas"].is_none());
}

TEST_CASE("An applied app that is unchanged matters only after another event", "[kube]") {
  const std::string web = app_manifest("Deployment", "web", "replicas: 2,");
  CHECK(refusal_of([&] { load_applying(web, {web}); }).code == "bad-event");
  CHECK(input(load_applying(web, {web}, {"scale:deploy/web=1"}), "apps")[0]["changes"][1]["replicas"].number() == 2);

  const Subject subject = load_applying(web, {web + app_manifest("StatefulSet", "db")});
  CHECK(input(subject, "apps")[0]["changes"].size() == 0);
  CHECK(input(subject, "apps")[1]["template"].is_none());
  CHECK(input(subject, "apps")[1]["changes"][0]["replicas"].number() == 1);
}

TEST_CASE("A changed budget replaces the old one", "[kube]") {
  const Subject subject = load_applying(app_manifest("Deployment", "web") + budget_manifest("b", "minAvailable: 1,"),
                                        {budget_manifest("b", "maxUnavailable: 1,")});
  const View budgets = input(subject, "budgets");
  CHECK(members(budgets[0]["deleted_by"]) == Numbers{0});
  CHECK(budgets[1]["applied_by"].number() == 0);
  CHECK(members(budgets[1]["deleted_by"]).empty());
}

TEST_CASE("Events drain, taint and delete nodes", "[kube]") {
  const Subject subject = load_text(
      node("a") + node("b") + job("j"),
      {.events = {"drain:any", "drain:b", "taint:a:example.com/k=v:NoExecute", "taint:b:k:NoSchedule", "delete:no/b"}});
  const View events = input(subject, "events");
  CHECK(events.column<std::string>("kind") == Strings{"Drains", "Drains", "Taints", "Taints", "Deletes"});
  CHECK(events[0]["node"].is_none());
  CHECK(events[1]["node"].number() == 1);
  CHECK(events[2]["taint"]["key"].text() == "example.com/k");
  CHECK(events[2]["taint"]["value"].text() == "v");
  CHECK(events[3]["taint"]["effect"].text() == "NoSchedule");
  CHECK(events[4]["node"].number() == 1);
  CHECK(mentions(subject.assumptions, "Node a gets the taint example.com/k=v:NoExecute once"));
}

TEST_CASE("Events name objects as kubectl does", "[kube]") {
  const std::string text = app_manifest("Deployment", "web") + job("j") + job("j, namespace: b") + cron_job("c") +
                           pod("p") + budget_manifest("b", "");
  const Subject subject = load_text(text, {.events = {"scale:DEPLOYMENTS.apps/web=2", "delete:jobs/b/j", "delete:cj/c",
                                                      "delete:po/default/p", "delete:pdb/b", "delete:Deployment/web"}});
  CHECK(names(subject, "events") ==
        Strings{"Deployment/web to 2", "Job/j", "CronJob/c", "Pod/p", "PodDisruptionBudget/b", "Deployment/web"});
  const View workloads = input(subject, "workloads");
  CHECK(members(workloads[1]["deleted_by"]).empty());
  CHECK(members(workloads[2]["deleted_by"]) == Numbers{1});
  CHECK(members(input(subject, "cron_jobs")[0]["deleted_by"]) == Numbers{2});
  CHECK(members(workloads[5]["deleted_by"]) == Numbers{3});
  CHECK(members(input(subject, "budgets")[0]["deleted_by"]) == Numbers{4});
  CHECK(input(subject, "apps")[0]["changes"][0]["replicas"].number() == 2);
  CHECK(input(subject, "apps")[0]["changes"][5]["deletes"].flag());
}

TEST_CASE("A mistaken event is refused with a way forward", "[kube]") {
  const auto [event, code, hint] = GENERATE(table<std::string, std::string, std::string>({
      {"drian:any", "unknown-event", "did you mean 'drain'?"},
      {"drain", "bad-event", "drain:NODE, drain:any or drain:each"},
      {"drain:node-b", "unknown-node", "node-a"},
      {"taint:node-a:k", "bad-event", "taint:NODE:KEY[=VALUE]:EFFECT"},
      {"taint:node-a:=v:NoExecute", "bad-event", "taint:NODE:KEY[=VALUE]:EFFECT"},
      {"taint:node-a:k:NoExecut", "bad-event", "did you mean 'NoExecute'?"},
      {"scale:deploy/web", "bad-event", "scale:KIND/NAME=N"},
      {"scale:deploy/web=-1", "bad-event", "scale:KIND/NAME=N"},
      {"scale:ds/logs=2", "bad-event", "has replicas"},
      {"scale:sts/web=2", "unknown-object", "did you mean 'Deployment/web'?"},
      {"delete:deploy/wep", "unknown-object", "did you mean 'Deployment/web'?"},
      {"delete:web", "bad-value", "did you mean 'Deployment/web'?"},
      {"delete:job/j", "ambiguous-object", "Job/default/j or Job/b/j"},
  }));
  CAPTURE(event);
  const Diagnostic error = text_refusal(
      node("node-a") + app_manifest("Deployment", "web") + daemon_set("logs", "") + job("j") + job("j, namespace: b"),
      {.events = {event}});
  CHECK(error.code == code);
  CHECK_THAT(error.hint, Catch::Contains(hint));
}

TEST_CASE("Custom resources and template Jobs need a model", "[kube]") {
  const std::string backup = object("example.com/v1", "Backup", "nightly", "spec: {keep: 1}");
  const std::string copies = job("run, annotations: {kuberace/template: '2'}");
  CHECK(mentions(load_text(backup + job("j")).ignored, "Backup nightly: not modelled"));
  CHECK(text_refusal(copies).code == "missing-model");

  Folder folder;
  const std::string changed =
      folder.write("changed.yaml", object("example.com/v1", "Backup", "nightly", "spec: {keep: 2}"));
  const Request request{.targets = {folder.write("operator.kr", "const unused = 0\n")},
                        .events = {"apply:" + changed, "delete:backups/nightly"}};
  const Subject subject = load_text(backup + copies + object("networking.k8s.io/v1", "Ingress", "i", ""), request);
  CHECK(names(subject, "customs") == Strings{"nightly"});
  CHECK(members(input(subject, "customs")[0]["reapplied_by"]) == Numbers{0});
  CHECK(members(input(subject, "customs")[0]["deleted_by"]) == Numbers{1});
  const View workloads = input(subject, "workloads");
  CHECK(workloads.column<std::string>("owner_name") == Strings{"run-a", "run-b"});
  CHECK(workloads[1]["job"]["is_template"].flag());
  CHECK(workloads[1]["job"]["slot"].number() == 1);
  CHECK(text_refusal(job("run, annotations: {kuberace/template: '9'}"), request).code == "bad-value");
}

TEST_CASE("An applied file is no initial manifest for lying in a directory", "[kube]") {
  Folder folder;
  folder.write("deploy/a.yaml", job("a"));
  const std::string later = folder.write("deploy/b.yaml", job("b"));
  const std::string file = folder.write("s.yaml", scenario("manifests: [deploy], events: ['apply:deploy/b.yaml']"));
  const Subject by_option = load_one({.targets = {folder.path("deploy")}, .events = {"apply:" + later}});
  CHECK(input(by_option, "workloads")[1]["applied_by"].number() == 0);
  CHECK(names(load_one({.targets = {file}}), "events") == Strings{"deploy/b.yaml"});
  CHECK(refusal({.targets = {folder.path("deploy"), later}, .events = {"apply:" + later}}).code == "bad-event");

  const std::string other = folder.write("c.yaml", job("c"));
  CHECK(names(load_one({.targets = {file}, .events = {"apply:" + other}}), "events") == Strings{other});
}

}  // namespace kr::kube::testing
