// What scripts and people rely on at the command line: exit statuses, reports, early stops and refusals.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "support/program.hpp"

namespace support {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

constexpr const char* kCounter = SOURCE_ROOT "/tests/cli/counter.kr";
constexpr const char* kEndless = SOURCE_ROOT "/tests/cli/endless.kr";

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

// A search that is cut short says why, and does not pass what it has not finished with.
void expect_cut_short(const Json& report, const std::string& reason) {
  CHECK_THAT(report.at("stopped").get<std::string>(), Contains(reason));
  CHECK(report.at("stats").at("exhaustive") == false);
  CHECK(property_in(report, "never_meets").at("verdict") == "inconclusive");
  CHECK(property_in(report, "never_meets").at("certified") == false);
}

TEST_CASE("the JSON report has the documented fields", "[cli]") {
  const Json expected = Json::parse(R"({
    "format_version": 1, "verdict": "violated",
    "stats": {"states": 3, "transitions": 2, "depth": 2, "backend": "interpreter", "threads": 3},
    "properties": [
      {"name": "small", "kind": "invariant", "verdict": "violated", "certified": true, "vacuous": false,
       "counterexample": {
         "steps": [{"actor": "counter", "action": "grow", "time_ms": 1000, "text": "counts to 1"},
                   {"actor": "counter", "action": "grow", "time_ms": 2000, "text": "counts to 2"}],
         "loop_start": null}},
      {"name": "bounded", "kind": "invariant", "verdict": "holds", "certified": true, "counterexample": null},
      {"name": "moves", "kind": "reachable", "verdict": "holds", "counterexample": null}],
    "assumptions": ["pause=1s", "nobody else counts"]})")
                            .flatten();
  const Json report = report_of(Words{"check", kCounter} + split("--set top=2 --backend interpreter --threads 3"), 1);
  for (const auto& field : expected.items()) {
    INFO(field.key());
    CHECK(report.at(Json::json_pointer(field.key())) == field.value());
  }
  for (const char* list : {"/limits_reached", "/ignored", "/warnings", "/properties/0/counterexample/objects"})
    CHECK(report.at(Json::json_pointer(list)) == Json::array());
}

TEST_CASE("the text report goes to standard output, with the verdict as the exit status", "[cli]") {
  const Outcome holds = run({"check", kCounter});
  CHECK(holds.status == 0);
  CHECK_THAT(holds.out, Contains("HOLDS small") && !Contains("VIOLATED"));
  CHECK(holds.err.empty());

  const Outcome violated = run({"check", kCounter, "--set", "top=2"});
  CHECK(violated.status == 1);
  CHECK_THAT(violated.out, Contains("VIOLATED small   2 steps, shortest possible, certified by Z3\n"
                                    "   1  +1s  counter  counts to 1\n"
                                    "   2  +2s  counter  counts to 2\n"));
  CHECK(violated.err.empty());
}

TEST_CASE("a mistake on the command line is refused with a way out", "[cli]") {
  CHECK_THAT(refusal_of({}), Contains("--help"));
  CHECK_THAT(refusal_of({"check"}), Contains("needs a target"));
  CHECK_THAT(refusal_of({"chekc", kCounter}), Contains("did you mean 'check'?"));
  CHECK_THAT(refusal_of({"check", "scale-down-rase"}), Contains("did you mean 'scale-down-race'?"));
  CHECK_THAT(refusal_of({"check", "scale-down-race", "--variant", "orignal"}), Contains("did you mean 'original'?"));
  for (const auto& [flags, advice] : std::map<std::string, std::string>{{"--set puase=1s", "did you mean 'pause'?"},
                                                                        {"--set pause", "NAME=VALUE"},
                                                                        {"--property smal", "did you mean 'small'?"},
                                                                        {"--thread 2", "did you mean '--threads'?"},
                                                                        {"--threads 0", "--threads must be"},
                                                                        {"--symmetry maybe", "on, off"},
                                                                        {"--max-states 1e6", "--max-states must be"},
                                                                        {"--max-memory lots", "512Mi"},
                                                                        {"--timeout 30", "30s"}}) {
    CHECK_THAT(refusal_of(Words{"check", kCounter} + split(flags)), Contains(advice));
  }
}

TEST_CASE("help lists the commands and their options", "[cli]") {
  const std::string command = GENERATE("check", "prove", "solve", "diff", "test", "explore", "simulate", "replay",
                                       "render", "list", "lsp", "completion", "manual");
  CHECK_THAT(run({"--help"}).out, Contains("kuberace " + command));
  const Outcome help = run({command, "--help"});
  CHECK(help.status == 0);
  CHECK_THAT(help.out, Contains("Examples:\n  kuberace " + command) && Contains("Exit status"));
  CHECK((help.out.find("--seed") != std::string::npos) == (command == "simulate"));
}

TEST_CASE("a budget that runs out makes the check inconclusive", "[cli]") {
  const auto [option, amount] = GENERATE(
      table<std::string, std::string>({{"--max-states", "1000"}, {"--max-memory", "100Mi"}, {"--timeout", "200ms"}}));
  const Json report = report_of({"check", kEndless, option, amount}, 3);
  CHECK(report.at("verdict") == "inconclusive");
  expect_cut_short(report, option);
}

TEST_CASE("a violation found before the budget runs out still counts", "[cli]") {
  const Json report =
      report_of(Words{"check", kEndless} + split("--max-states 1000 --property never_meets --property stays_put"), 1);
  CHECK(steps_of(property_in(report, "stays_put")).size() == 1);
  expect_cut_short(report, "--max-states");
}

TEST_CASE("a terminal shows progress, and Ctrl-C gives an inconclusive report", "[cli]") {
  // The timeout only ends a run in which the progress never comes.
  Process process({"check", kEndless, "--format", "json", "--timeout", "1m"}, {.terminal = true});
  REQUIRE(process.await("depth"));
  process.interrupt();
  const Outcome outcome = process.finish();
  REQUIRE(outcome.status == 3);
  CHECK_THAT(outcome.err, Contains("state") && Contains("a second") && Catch::EndsWith("\r\033[K"));
  expect_cut_short(Json::parse(outcome.out), "interrupted");
}

TEST_CASE("a pipe gets no progress", "[cli]") {
  const Outcome outcome = run({"check", kEndless, "--timeout", "600ms"});
  CHECK(outcome.status == 3);
  CHECK(outcome.err.empty());
}

TEST_CASE("without a C compiler the search carries on, unless native code was demanded", "[cli]") {
  const Folder empty;
  const Setup setup{.environment = {{"PATH", empty.path()}, {"CC", ""}, {"XDG_CACHE_HOME", empty.path()}}};
  CHECK_THAT(refusal_of({"check", kCounter, "--backend", "native"}, setup), Contains("error[no-native-code]"));

  const Outcome outcome = run({"check", kEndless, "--format", "json", "--timeout", "1s"}, setup);
  REQUIRE(outcome.status == 3);
  const Json report = Json::parse(outcome.out);
  CHECK(report.at("stats").at("backend") == "interpreter");
  CHECK_THAT(report.at("warnings").dump(), Contains("C compiler"));
  CHECK_THAT(outcome.err, Contains("warning: the search ran on the interpreter"));
  expect_cut_short(report, "--timeout");
}

TEST_CASE("native code is cached, and a damaged entry is built again", "[cli]") {
  Folder cache;
  const Words arguments{"check", kCounter, "--backend", "native", "--set", "top=2"};
  const Setup with_compiler{.environment = {{"CC", ""}, {"XDG_CACHE_HOME", cache.path()}}};
  Setup without_compiler = with_compiler;
  without_compiler.environment["PATH"] = cache.path();

  const Json answers = report_of(arguments, 1, with_compiler).at("properties");
  const std::vector<fs::path> entries(fs::directory_iterator(cache.path("kuberace")), {});
  REQUIRE(entries.size() == 1);
  std::string bytes = read_file(entries[0]);
  SECTION("emptied") { bytes.clear(); }
  SECTION("cut short") { bytes.resize(bytes.size() / 2); }
  SECTION("with one bit flipped") { bytes.at(bytes.size() / 2) ^= 1; }
  cache.write("kuberace" / entries[0].filename(), bytes);

  CHECK_THAT(refusal_of(arguments, without_compiler), Contains("error[no-native-code]"));
  CHECK(report_of(arguments, 1, with_compiler).at("properties") == answers);
  CHECK(report_of(arguments, 1, without_compiler).at("properties") == answers);
}

TEST_CASE("native code needs no writable cache", "[cli]") {
  Folder folder;
  const Setup setup{.environment = {{"XDG_CACHE_HOME", folder.write("not-a-folder", "")}}};
  CHECK(report_of({"check", kCounter, "--backend", "native"}, 0, setup).at("stats").at("backend") == "native");
}

TEST_CASE("a file's extension may be in capitals", "[cli]") {
  Folder folder;
  folder.write("JOB.YAML", read_file(SOURCE_ROOT "/tests/library/job.yaml"));
  folder.write("MINE.KR", "reachable created { exists p: Pod { pod[p].phase == Pending } }");
  CHECK(property_in(report_of({"check", folder.path()}, 0), "created").at("verdict") == "holds");
}

TEST_CASE("a byte order mark and CRLF line ends change nothing", "[cli]") {
  Folder folder;
  std::string text = "\xEF\xBB\xBF";
  for (const char c : read_file(kCounter)) text += c == '\n' ? "\r\n" : std::string(1, c);
  CHECK(report_of({"check", folder.write("windows.kr", text), "--set", "top=2"}, 1).at("properties") ==
        report_of({"check", kCounter, "--set", "top=2"}, 1).at("properties"));
  CHECK_THAT(refusal_of({"check", folder.write("typo.kr", "\xEF\xBB\xBFvar n: bool\r\nvar m: Bool\r\n")}),
             Contains("typo.kr:2:8: error[unknown-name]") && Contains("2 | var m: Bool\n"));
}

TEST_CASE("a model that is empty, binary or past a limit is refused", "[cli]") {
  Folder folder;
  const auto refusal = [&](const std::string& text) { return refusal_of({"check", folder.write("bad.kr", text)}); };
  constexpr int kDeep = 50'000;
  CHECK_THAT(refusal(""), Contains("error[empty-model]"));
  CHECK_THAT(refusal("// Only a comment.\n"), Contains("error[empty-model]"));
  CHECK_THAT(refusal("var n: bool\n"), Contains("error[nothing-to-check]"));
  CHECK_THAT(refusal(std::string("\177ELF\0\0\xFF\xFE", 8)), Contains("error[not-text]"));
  CHECK_THAT(refusal(std::string((16 << 20) + 1, ' ')), Contains("16 MiB"));
  CHECK_THAT(refusal("const c = " + repeated("(", kDeep) + "1" + repeated(")", kDeep)), Contains("error[too-deep]"));
  CHECK_THAT(refusal("const c = " + repeated("!", kDeep) + "true"), Contains("error[too-deep]"));
  CHECK_THAT(refusal("var v: " + repeated("[0..0]", kDeep) + "bool"), Contains("error[too-deep]"));
  CHECK_THAT(refusal("func f() {" + repeated("if true {", kDeep) + repeated("}", kDeep + 1)),
             Contains("error[too-deep]"));
  CHECK_THAT(refusal("var v: [0..4096]bool"), Contains("4096 bits"));
  CHECK_THAT(refusal("var v: [0..999999999][0..999999999]bool"), Contains("error[too-large]"));
  CHECK_THAT(refusal("symmetric Node[65]"), Contains("error[too-large]"));
  CHECK_THAT(refusal("const c = 99999999999999999999"), Contains("error[bad-number]"));
  CHECK_THAT(refusal_of({"check", folder.path("absent.kr")}), Contains("absent.kr"));
}

TEST_CASE("list shows the scenarios, or a model's properties and parameters", "[cli]") {
  const Outcome bundled = run({"list"});
  CHECK(bundled.status == 0);
  for (const char* name : {"scale-down-race", "taint-sleep-recheck", "no_pod_on_deleted_node", "scheduler_lag"})
    CHECK_THAT(bundled.out, Contains(name));

  const Json own = report_of({"list", kCounter}, 0);
  CHECK(own.at("scenarios").empty());
  CHECK(property_in(own, "moves").at("kind") == "reachable");
  CHECK(own.at("parameters").at(0) == Json{{"name", "top"}, {"value", "1"}, {"description", "Where it stops."}});
}

TEST_CASE("test passes only if every expectation is met, violations included", "[cli]") {
  Folder folder;
  folder.write("counter.kr", read_file(kCounter));
  const std::string scenario = folder.write("scenario.yaml", R"(
apiVersion: kuberace/v1
kind: Scenario
metadata: { name: counting }
spec:
  models: [counter.kr]
  variants:
    - { name: mistaken, set: { top: 2 }, expect: { small: holds } }
    - { name: known-bad, set: { top: 2 }, expect: { small: violated } }
)");
  const Outcome outcome = run({"test", scenario});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, Contains("FAIL  counting, variant mistaken") &&
                              Contains("small violated (expected: holds)") && Contains("counts to 2") &&
                              Contains("1 of 2 variants"));
  CHECK(report_of({"test", scenario}, 1).at("passed") == false);
  CHECK(report_of({"test", scenario, "--variant", "known-bad"}, 0).at("passed") == true);
  CHECK(report_of({"test", scenario, "--variant", "known-bad", "--set", "top=1"}, 1).at("passed") == false);
  CHECK_THAT(refusal_of({"test", kCounter}), Contains("error[nothing-to-check]"));
}

TEST_CASE("a copy of the program finds its library", "[cli]") {
  const Folder folder;
  fs::copy_file(PROGRAM, folder.path("copy"));
  const Json report = report_of({"check", "scale-down-race"}, 1, {.program = folder.path("copy")});
  CHECK(property_in(report, "no_pod_on_deleted_node").at("verdict") == "violated");
}

TEST_CASE("liveness keeps its symmetry where every run comes to rest", "[cli]") {
  Folder folder;
  const std::string model = folder.write("lamps.kr", R"(
    symmetric Lamp[40]
    var lit: set[Lamp]
    controller c { action light(l: Lamp) when !(l in lit) && lit.len() < 39 { lit.add(l) } }
    liveness most_lit { eventually lit.len() == 39 }
    liveness each_lit { forall l: Lamp { always eventually l in lit } })");
  const Json report = report_of({"check", model, "--max-states", "1000"}, 1);
  CHECK(property_in(report, "most_lit").at("verdict") == "holds");
  CHECK(steps_of(property_in(report, "each_lit")).size() == 39);
}

// Up to symmetry there are 41 states, and 2^40 without.
constexpr const char* kLamps = R"(
    symmetric Lamp[40]
    var lit: set[Lamp]
    controller c { action flip(l: Lamp) after 1s { lit[l] = !lit[l] } }
    liveness all_lit(l: Lamp) { always eventually lit[l] }
    optional rate flips { c.flip <= 100 per 1s })";

TEST_CASE("Fairness to each of many twins is judged without giving them names", "[cli]") {
  Folder folder;
  report_of({"check", folder.write("lamps.kr", kLamps), "--max-states", "1000"}, 0);
}

TEST_CASE("Slow: a rate that outgrows a budget is inconclusive, though the search for states fits", "[cli]") {
  Folder folder;
  const std::string model = folder.write("lamps.kr", kLamps);
  const auto [option, value] = GENERATE(
      table<std::string, std::string>({{"--max-states", "1000"}, {"--max-memory", "200Mi"}, {"--timeout", "1s"}}));
  const Json report = report_of({"check", model, "--property", "flips", option, value}, 3);
  CHECK(property_in(report, "flips").at("verdict") == "inconclusive");
  if (option == "--max-states") CHECK(report.at("growth").at("unfinished") == "flips");
  CHECK_THAT(report.at("stopped").get<std::string>(), Contains(option));
}

}  // namespace
}  // namespace support
