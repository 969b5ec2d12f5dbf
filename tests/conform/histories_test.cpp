// What real control planes did is allowed, and what they did not do is refused.
#include <boost/algorithm/string/replace.hpp>

#include "conform/recording.hpp"

namespace conforming {
namespace {

using Catch::Contains;

std::string outside_input(const Json& report) {
  std::string text;
  for (const Json& event : report.at("outside_input")) text += event.at("text").get<std::string>() + "\n";
  return text;
}

Json renamed(Json pod, const std::string& name) {
  pod["metadata"]["name"] = name;
  pod["metadata"]["uid"] = name;
  return pod;
}

TEST_CASE("every recorded history conforms", "[conform]") {
  size_t count = 0;
  for (const auto& folder : std::filesystem::directory_iterator(kRecordings)) {
    INFO(folder.path());
    Recording recording(folder.path().filename());
    const Json stats = recording.report(0).at("stats");
    size_t events = 0;
    for (const auto& [kind, list] : recording.events) events += list.size();
    CHECK(stats.at("followed").get<size_t>() + stats.at("skipped").get<size_t>() == events);
    CHECK(stats.at("followed") > 2);
    ++count;
  }
  CHECK(count >= 10);
}

TEST_CASE("what users did is listed, and what controllers did is not", "[conform]") {
  CHECK_THAT(outside_input(Recording("6-max1").report(0)), Contains("is evicted"));
  CHECK_THAT(outside_input(Recording("5-bind-noexecute").report(0)),
             Contains("Pod solo is bound") && !Contains("deleted"));
  CHECK_THAT(outside_input(Recording("4-replace").report(0)),
             Contains("CronJob tick is edited") && !Contains("deleted"));
  CHECK_THAT(outside_input(Recording("7-deleted-limit2-on-1.18").report(0)), Contains("is deleted"));
  CHECK_THAT(outside_input(Recording("replicaset-scaled-by-hand").report(0)),
             Contains("4 replicas") && !Contains("Pod"));
  CHECK_THAT(outside_input(Recording("1-job-default-on-1.18").report(0)), !Contains("Pod"));
}

TEST_CASE("a pod past the back-off limit is refused", "[conform]") {
  Recording recording("7-fail-limit2");
  const Json pod = renamed(recording.events.at("pods").front().at("object"), "one-too-many");
  const std::string last_failure = recording.events.at("pods").back().at("object").at("metadata").at("resourceVersion");
  const bool before_the_job_fails = GENERATE(true, false);
  recording.add("pods", "ADDED", pod, before_the_job_fails ? last_failure : "");
  const Json event = recording.report(1).at("unexplained");
  CHECK(event.at("text") == "Pod one-too-many is created");
  CHECK(event.at("line") == recording.events.at("pods").size());
  CHECK_THAT(event.at("file"), Catch::EndsWith("pods.json"));
}

TEST_CASE("a pod that finds no node needs a cause, unless the scheduler blames its claim", "[conform]") {
  Recording recording("10-scaled-retain");
  recording.each("pods", [](Json& pod) {
    if (!pod.at("status").contains("conditions")) return;
    for (Json& condition : pod["status"]["conditions"]) condition.erase("message");
  });
  CHECK_THAT(recording.refused_event(), Contains("is marked Unschedulable"));
}

TEST_CASE("a pod that goes beyond its quota, or runs without its volume, is refused", "[conform]") {
  const auto [name, from, to, event] = GENERATE(table<std::string, std::string, std::string, std::string>(
      {{"9-surge-room", "pods: '3'", "pods: '2'", "is created"},
       {"10-attach-many", "ReadWriteMany", "ReadWriteOnce", "is Running"}}));
  Recording recording(name);
  boost::replace_all(recording.bundle, from, to);
  CHECK_THAT(recording.refused_event(), Contains(event));
}

TEST_CASE("a binding that breaks a selector is refused, unless the node had the label before", "[conform]") {
  Recording recording("7-fail-limit2");
  const Json real = recording.events.at("nodes").back().at("object");
  Json other = renamed(real, "other");
  other["metadata"]["labels"]["kubernetes.io/hostname"] = "other";
  recording.each("pods", [](Json& pod) {
    if (pod.at("spec").contains("nodeName")) pod["spec"]["nodeName"] = "other";
  });
  CHECK_THAT(recording.report(1).at("unexplained").at("advice"), Contains("Node of that name"));
  recording.add("nodes", "ADDED", other, "1");
  const Json event = recording.report(1).at("unexplained");
  CHECK_THAT(event.at("text"), Contains("is bound to other"));
  CHECK_THAT(event.at("alternatives").at(0), Contains("scheduler: binds") && Contains("to 7-fail-limit2"));

  other["metadata"]["labels"] = real.at("metadata").at("labels");
  recording.add("nodes", "MODIFIED", other, "2");
  CHECK_THAT(outside_input(recording.report(0)), Contains("Node other gets other labels"));
  recording.events.at("nodes").back()["object"]["metadata"]["resourceVersion"] = "999999";
  CHECK_THAT(recording.refused_event(), Contains("is bound to other"));
}

TEST_CASE("an eviction past a budget is refused, and a plain delete is not", "[conform]") {
  Recording recording("6-max1");
  // The second pod now goes right after the first, before its replacement is there.
  const Json first = recording.first("pods", "/object/metadata/deletionGracePeriodSeconds", 30).at("object");
  std::vector<Json>& pods = recording.events.at("pods");
  const auto second = std::ranges::find_if(pods, [&](const Json& event) {
    const Json& metadata = event.at("object").at("metadata");
    return metadata.contains("deletionTimestamp") && metadata.at("uid") != first.at("metadata").at("uid");
  });
  REQUIRE(second != pods.end());
  Json early = second->at("object");
  const int version = std::stoi(first.at("metadata").at("resourceVersion").get<std::string>());
  for (auto& [kind, list] : recording.events) {
    std::erase_if(list, [&](const Json& event) {
      return std::stoi(event.at("object").at("metadata").at("resourceVersion").get<std::string>()) > version;
    });
  }
  recording.add("pods", "MODIFIED", early);
  CHECK(recording.refused_event() == "Pod " + early.at("metadata").at("name").get<std::string>() + " is evicted");

  pods.back()["object"]["status"].erase("conditions");
  CHECK_THAT(outside_input(recording.report(0)), Contains("is deleted"));

  // Before 1.26, only the budget's status tells an eviction from a delete.
  Json budget = recording.events.at("poddisruptionbudgets").back().at("object");
  budget["status"]["disruptedPods"][early.at("metadata").at("name").get<std::string>()] = "2026-01-01T00:00:00Z";
  recording.add("poddisruptionbudgets", "MODIFIED", budget, std::to_string(version + 1));
  CHECK_THAT(recording.refused_event(), Contains("is evicted"));
}

TEST_CASE("a falling restart count is refused", "[conform]") {
  Recording recording("7-restart-limit2");
  const std::string count = "/object/status/containerStatuses/0/restartCount";
  recording.first("pods", count, 2)[Json::json_pointer(count)] = 0;
  CHECK_THAT(recording.refused_event(), Contains("has the restart count 0, after 1"));
}

TEST_CASE("what has ended stays ended", "[conform]") {
  Recording recording("7-fail-limit2");
  SECTION("a pod") {
    recording.add("pods", "MODIFIED", recording.first("pods", "/object/status/phase", "Running").at("object"));
    CHECK_THAT(recording.refused_event(), Contains("after its end"));
  }
  SECTION("a Job") {
    Json job = recording.events.at("jobs").back().at("object");
    job["status"]["conditions"] = Json::array({Json{{"type", "Complete"}, {"status", "True"}}});
    recording.add("jobs", "MODIFIED", job);
    CHECK_THAT(recording.refused_event(), Contains("changes its outcome"));
  }
}

TEST_CASE("a deletion that taint eviction has signed needs a taint", "[conform]") {
  Recording recording("1-job-limit2");
  recording.each("nodes", [](Json& node) { node["spec"].erase("taints"); });
  CHECK_THAT(recording.refused_event(), Contains("is to leave its tainted node"));
}

TEST_CASE("a true history is refused under a release that differs", "[conform]") {
  const auto [name, release, event] = GENERATE(table<std::string, std::string, std::string>({
      {"7-deleted-limit2-on-1.18", "1.34", "is created"},
      {"1-job-limit2", "1.18", "has counted 1 pod as failed"},
      // Seven terminating pods are too many to list all that can go on unseen.
      {"1-job-default-on-1.18", "1.34", "is created"},
  }));
  Recording recording(name);
  recording.options = {"--kubernetes", release, "--max-states", "1000000"};
  CHECK_THAT(recording.refused_event(), Contains(event));
}

TEST_CASE("a fault in a history has to be allowed", "[conform]") {
  const auto [name, fault] = GENERATE(table<std::string, std::string>(
      {{"7-fail-limit2", "container-crash"}, {"7-restart-limit2", "container-crash"}, {"4-replace", "image-pull"}}));
  Recording recording(name);
  recording.options.clear();
  CHECK_THAT(recording.report(1).at("unexplained").at("advice"), Contains("--fault " + fault));
  recording.report(0, "--fault " + fault);
  if (fault == "container-crash") recording.report(1, "--fault container-crash=1");
}

TEST_CASE("a controller that acts on an object that is gone needs its cache of it", "[conform]") {
  Recording recording("pod-of-a-deleted-replicaset");
  CHECK_THAT(recording.report(1, "--set detailed_owners=false").at("unexplained").at("text"), Contains("is created"));
}

TEST_CASE("kinds can be left out, and a dump stands for what came before", "[conform]") {
  Recording recording("6-max1");
  const Json first_eviction = recording.first("pods", "/object/metadata/deletionGracePeriodSeconds", 30).at("object");
  const int cut = std::stoi(first_eviction.at("metadata").at("resourceVersion").get<std::string>()) - 10;
  std::string dump;
  for (auto& [kind, list] : recording.events) {
    std::map<std::string, Json> latest;
    std::erase_if(list, [&](const Json& event) {
      const Json& metadata = event.at("object").at("metadata");
      const bool is_earlier = std::stoi(metadata.at("resourceVersion").get<std::string>()) < cut;
      if (is_earlier) latest[metadata.at("uid")] = event.at("object");
      return is_earlier;
    });
    for (const auto& [uid, object] : latest) {
      list.insert(list.begin(), Json{{"type", "ADDED"}, {"object", object}});
      dump += "---\n" + object.dump() + "\n";
    }
  }
  CHECK_THAT(refusal_of(recording.command()), Contains("late-history"));
  recording.bundle = dump;
  recording.report(0);
  std::erase_if(recording.events, [](const auto& kind) { return kind.first != "pods"; });
  CHECK_THAT(recording.report(0).at("assumptions").dump(), Contains("Deployment, Node, PodDisruptionBudget"));
}

TEST_CASE("a search of a history that is cut short is inconclusive", "[conform]") {
  const Json report = Recording("7-fail-limit2").report(3, "--max-states 10");
  CHECK(report.at("verdict") == "inconclusive");
  CHECK_THAT(report.at("stopped"), Contains("--max-states"));
}

}  // namespace
}  // namespace conforming
