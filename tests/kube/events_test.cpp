// Faults and events.
#include "fixture.hpp"

namespace kr::kube::testing {
namespace {

Subject load_applying(const std::string& initial, const Strings& applied) {
  Folder folder;
  Request request{.targets = {folder.write("initial.yaml", initial)}};
  for (const std::string& text : applied) {
    request.events.push_back("apply:" + folder.write(fmt::format("event-{}.yaml", request.events.size()), text));
  }
  return load_one(request);
}

}  // namespace

TEST_CASE("Faults come from the options, or else from the scenario", "[kube]") {
  const std::string text = scenario("faults: [container-crash, kubelet-restart=2]") + job("j");
  const Subject subject = load_text(text);
  CHECK(input(subject, "faults").column<bool>("allowed") == std::vector{false, true, false, true});
  CHECK(input(subject, "faults")[1]["most"].is_none());
  CHECK(input(subject, "faults")[3]["most"].number() == 2);
  CHECK(mentions(subject.assumptions, "container-crash (any number of times), kubelet-restart (at most 2 times)"));

  const Subject replaced = load_text(text, {.faults = {"image-pull=100"}});
  CHECK(input(replaced, "faults").column<bool>("allowed") == std::vector{true, false, false, false});
  CHECK(mentions(load_text(job("j")).assumptions, "no faults"));

  for (const char* fault : {"image-pull=0", "image-pull=101", "image-pull=", "image-pull=x"}) {
    CHECK_THAT(text_refusal(text, {.faults = {fault}}).message, Catch::Contains("from 1 to 100"));
  }
  CHECK_THAT(text_refusal(text, {.faults = {"image-pull", "image-pull=1"}}).message, Catch::Contains("twice"));
}

TEST_CASE("An event adds Jobs, Pods and CronJobs, and the made-up nodes suit them", "[kube]") {
  const Subject subject = load_applying(
      job("old"), {job("old") + job("new", "", "nodeSelector: {disk: ssd},") + object("v1", "Service", "web", ""),
                   pod("p", "nodeName: n,", "status: {phase: Running},") + cron_job("c")});
  const View workloads = input(subject, "workloads");
  CHECK(names(subject, "workloads") == Strings{"old", "new", "p", "c", "c"});
  CHECK(workloads[0]["applied_by"].is_none());
  CHECK(workloads[1]["applied_by"].number() == 0);
  CHECK(workloads[1]["selects"][0].flag());
  CHECK(workloads[2]["applied_by"].number() == 1);
  CHECK_FALSE(workloads[2]["already_running"].flag());
  CHECK(input(subject, "cron_jobs")[0]["revisions"][0]["applied_by"].number() == 1);
  CHECK(input(subject, "event_count").number() == 2);
  CHECK(mentions(subject.assumptions, "event-1.yaml is applied once"));
  CHECK(mentions(subject.ignored, "Service web: not modelled"));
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
