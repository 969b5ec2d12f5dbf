// Histories of the operator in scripts/store_operator, from `scripts/try-operator.py --trim`.
#include "conform/recording.hpp"

namespace conforming {
namespace {

using Catch::Contains;

Recording operator_history(const std::string& name) {
  return {SOURCE_ROOT "/scripts/store_operator/store.kr", SOURCE_ROOT "/tests/conform/operator_histories/" + name};
}

int version_in(const Json& event) {
  return std::stoi(event.at("object").at("metadata").at("resourceVersion").get<std::string>());
}

void end_before(Recording& recording, int version) {
  for (auto& [kind, list] : recording.events)
    std::erase_if(list, [&](const Json& event) { return version_in(event) >= version; });
  std::erase_if(recording.events, [](const auto& kind) { return kind.second.empty(); });
}

TEST_CASE("a real operator conforms to its model, and only the user's changes come from outside", "[conform]") {
  const Json report = operator_history("faithful").report(0);
  std::vector<std::string> changes;
  for (const Json& event : report.at("outside_input")) changes.push_back(event.at("text"));
  CHECK(changes == Words{"Store db is created with spec.replicas 1", "Store db gets spec.replicas 2",
                         "Store db gets a deletionTimestamp", "Store db is created with spec.replicas 1"});
}

TEST_CASE("an operator that has drifted from its model is refused", "[conform]") {
  const auto [name, event] = GENERATE(table<std::string, std::string>({
      {"wrong-count", "StatefulSet db is created with an owner, spec.replicas 2"},
      {"extra-object", "Secret db is created"},
      {"missing-write", "the history ends here, and the model has more to do"},
  }));
  Recording recording = operator_history(name);
  CHECK(recording.refused_event() == event);
  recording.options = {"--fault", "api-error=1"};
  CHECK(recording.refused_event() == event);
}

TEST_CASE("an operator's stale view needs both a restart and the bug", "[conform]") {
  Recording recording = operator_history("stale-view");
  recording.report(0, "--fault controller-restart=1");
  const std::string options = GENERATE("", "--fault controller-restart=1 --set confirms_uid=true");
  CHECK(recording.report(1, options).at("unexplained").at("text") == "StatefulSet db is gone");
}

TEST_CASE("an operator may not report what has not happened", "[conform]") {
  Recording recording = operator_history("faithful");
  recording.each("statefulsets", [](Json& set) { set["status"].erase("readyReplicas"); });
  CHECK(recording.refused_event() == "Store db gets status.ready true");
}

TEST_CASE("a kind with no history is one that the operator never made", "[conform]") {
  Recording recording = operator_history("faithful");
  recording.events.erase("configmaps");
  CHECK_THAT(recording.report(1).at("unexplained").at("advice"), Contains("no history has any ConfigMap"));
  recording.events.erase("stores");
  CHECK_THAT(refusal_of(recording.command()), Contains("the history has no Store"));
}

TEST_CASE("an operator's history that stops early says so", "[conform]") {
  Recording recording = operator_history("faithful");
  end_before(recording, version_in(recording.events.at("configmaps").back()));
  CHECK_THAT(recording.report(1).at("unexplained").at("advice"), Contains("quiet"));
}

TEST_CASE("an operator's history that begins late is bad input", "[conform]") {
  const auto [kind, missed] =
      GENERATE(table<std::string, int>({{"stores", 1}, {"stores", 2}, {"stores", 3}, {"statefulsets", 1}}));
  Recording recording = operator_history("faithful");
  std::vector<Json>& events = recording.events.at(kind);
  events.erase(events.begin(), events.begin() + missed);
  events.front()["type"] = "ADDED";
  CHECK_THAT(refusal_of(recording.command()), Contains("late-history"));
}

TEST_CASE("a value outside the model's range is bad input from the user, and drift from the operator", "[conform]") {
  Recording recording = operator_history("faithful");
  SECTION("the user") {
    recording.first("stores", "/object/spec/replicas", 2)["object"]["spec"]["replicas"] = 3;
    CHECK_THAT(refusal_of(recording.command()), Contains("spec.replicas goes from 1 to 2") && Contains("stores.json"));
  }
  SECTION("the operator") {
    recording.first("configmaps", "/object/data/members", "2")["object"]["data"]["members"] = "many";
    CHECK(recording.refused_event() == "ConfigMap db gets spec.members many");
  }
}

}  // namespace
}  // namespace conforming
