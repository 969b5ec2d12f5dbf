#include <catch2/catch.hpp>

#include "support/program.hpp"

using Catch::Contains;
using namespace support;

TEST_CASE("A saved counterexample fails until the design is fixed", "[traces]") {
  const Folder folder;
  report_of({"check", "scale-down-race", "--trace-dir", folder.path()}, 1);
  const Words replay{"replay", folder.path("no_pod_on_deleted_node.json")};
  CHECK(report_of(replay, 1).at("certified") == true);
  const Json fixed =
      report_of(replay + Words{"--variant", "taint-sleep-recheck", "--save", folder.path("fixed.json")}, 0);
  CHECK(fixed.at("outcome") == "impossible");
  CHECK(fixed.at("obstacle").at("step").at("action") == "delete");
  CHECK_THAT(run({"render", replay[1], folder.path("fixed.json")}).out,
             Contains("VIOLATED") && Contains("cannot happen"));
  CHECK(report_of({"replay", folder.path("can_scale_down.json")}, 0).at("outcome") == "reached");
}

TEST_CASE("Replay fits new times to the steps, and knows when there are none", "[traces]") {
  const Folder folder;
  const std::string model = SOURCE_ROOT "/tests/models/taint_delay.kr";
  report_of({"check", model, "--set", "delay=3s", "--trace-dir", folder.path()}, 1);
  const Words replay{"replay", folder.path("no_pod_on_deleted_node.json"), "--set"};
  report_of(replay + Words{"delay=1s"}, 1);
  CHECK(report_of(replay + Words{"delay=5s"}, 0).at("outcome") == "impossible");
}

TEST_CASE("Replay follows edits to the model, and refuses an action that is gone", "[traces]") {
  Folder folder;
  const auto write = [&](const std::string& action) {
    return folder.write("m.kr", "var n: 0..3\ncontroller c { action " + action + " }\ninvariant small { n < 2 }\n");
  };
  report_of({"check", write("grow when n < 3 { n += 1 }"), "--trace-dir", folder.path("traces")}, 1);
  const Words replay{"replay", folder.path("traces/small.json")};
  write("grow when n < 1 { n += 1 }");
  CHECK(report_of(replay, 0).at("obstacle").at("step").at("index") == 1);
  write("grow { n = 1 - n }");
  CHECK(report_of(replay, 0).at("outcome") == "not_reproduced");
  write("grows when n < 3 { n += 1 }");
  CHECK_THAT(refusal_of(replay), Contains("missing-action") && Contains("c.grows"));
}

TEST_CASE("Slow: every bundled scenario meets its expectations, and its traces replay", "[library][traces]") {
  const Folder folder;
  const Json catalogue = report_of({"list"}, 0);
  for (const Json& scenario : catalogue.at("scenarios")) {
    const std::string name = scenario.at("name");
    const Json report = report_of({"test", name, "--trace-dir", folder.path(name)}, 0);
    CHECK(report.at("passed") == true);
    CHECK(report.at("variants").size() == std::max<size_t>(scenario.value("variants", Json()).size(), 1));
  }
  int counterexamples = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
    if (!entry.is_regular_file()) continue;
    const bool violates = Json::parse(read_file(entry.path())).at("role") == "counterexample";
    counterexamples += violates ? 1 : 0;
    report_of({"replay", entry.path()}, violates ? 1 : 0);
  }
  CHECK(counterexamples > 30);
}

TEST_CASE("Traces of format version 1 still open", "[traces]") {
  const auto [name, status, shown] = GENERATE(table<std::string, int, std::string>({
      {"invariant", 1, "stale: its pod cache lacks"},
      {"blocked", 0, "cannot happen"},
      {"loop", 1, "repeat for ever"},
      {"rate", 1, "worst case"},
  }));
  const std::string file = SOURCE_ROOT "/tests/traces/v1/" + name + ".json";
  CHECK(Json::parse(read_file(file)).at("format_version") == 1);
  CHECK(run({"replay", file}).status == status);
  CHECK_THAT(run({"render", file}).out, Contains(shown));
}

TEST_CASE("A trace of one part of a bundle replays on the whole, until that part is mended", "[traces]") {
  const auto [name, fault, mended] = GENERATE(table<std::string, std::string, std::string>({
      {"drain", "maxUnavailable: 0", "maxUnavailable: 1"},
      {"rollout", "replicas: 2\n  selector: {matchLabels: {app: web}}",
       "replicas: 1\n  selector: {matchLabels: {app: web}}"},
      {"unplaced", R"(cpu: "8")", "cpu: 100m"},
      {"churn", R"(cpu: "8")", "cpu: 100m"},
  }));
  const std::string stem = SOURCE_ROOT "/tests/traces/v1-bundles/" + name;
  const Json report = report_of({"replay", stem + ".json"}, 1);
  CHECK(report.at("property") == Json::parse(read_file(stem + ".json")).at("property"));

  Folder folder;
  std::string text = read_file(stem + ".yaml");
  text.replace(text.find(fault), fault.size(), mended);
  report_of({"replay", stem + ".json", folder.write("mended.yaml", text)}, 0);
}

TEST_CASE("A trace of version 1 replays where its controller has since gained a cache", "[traces]") {
  const Json report = report_of({"replay", SOURCE_ROOT "/tests/traces/v1-bundles/scaled.json"}, 1);
  CHECK(report.at("property") == "rollout_completes");
}

TEST_CASE("A damaged trace is refused with the cause, and a reformatted one is not", "[traces]") {
  Folder folder;
  const std::string file = SOURCE_ROOT "/tests/traces/v1/invariant.json";
  const std::string text = read_file(file);
  const auto with = [&](const std::string& pointer, const Json& value) {
    Json trace = Json::parse(text);
    trace[Json::json_pointer(pointer)] = value;
    return folder.write("edited.json", trace.dump());
  };
  const std::string command = GENERATE("render", "replay");
  CHECK_THAT(refusal_of({command, folder.write("cut.json", text.substr(0, text.size() / 2))}), Contains("truncated"));
  CHECK_THAT(refusal_of({command, with("/steps/0/text", "does nothing")}), Contains("edited"));
  CHECK_THAT(refusal_of({command, with("/format_version", 2)}), Contains("newer"));
  CHECK_THAT(refusal_of({command, folder.write("other.json", "{}")}), Contains("not a trace"));
  CHECK_THAT(refusal_of({command, folder.write("deep.json", std::string(100'000, '['))}), Contains("not a trace"));
  const std::string reformatted = folder.write("windows.json", "\uFEFF" + Json::parse(text).dump(1, '\t') + "\r\n");
  CHECK(run({"render", reformatted}).out == run({"render", file}).out);
}

TEST_CASE("A cache that has nothing left to catch up on does not clear a trace", "[traces]") {
  Folder folder;
  const std::string model = folder.write("m.kr", R"(param seen = true
var n: 0..2
controller c {
  watch cache = seen && n > 0
  action grow when n == 0 || (n == 1 && cache == seen) { n += 1 }
}
invariant small { n < 2 })");
  CHECK(steps_of(property_in(report_of({"check", model, "--trace-dir", folder.path()}, 1), "small")).size() == 3);
  CHECK(report_of({"replay", folder.path("small.json"), "--set", "seen=false"}, 1).at("run").at("steps").size() == 2);
}
