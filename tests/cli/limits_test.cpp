// Limits and signals hold in work that never looks at its budget. scripts/sweep-limits.py measures how soon.
#include <sys/stat.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <deque>

#include "support/program.hpp"

namespace support::limits {
namespace {

using Catch::Contains;

constexpr const char* kCounterModel = SOURCE_ROOT "/tests/cli/counter.kr";
constexpr const char* kEndlessModel = SOURCE_ROOT "/tests/cli/endless.kr";

std::string pipe_in(const Folder& folder, const std::string& name) {
  REQUIRE(mkfifo(folder.path(name).c_str(), S_IRWXU) == 0);
  return folder.path(name);
}

std::string scenario_of(Folder& folder, const std::string& variants) {
  folder.write("endless.kr", read_file(kEndlessModel));
  return folder.write(
      "scenario.yaml",
      "apiVersion: kuberace/v1\nkind: Scenario\nspec:\n  models: [endless.kr]\n  variants: " + variants);
}

TEST_CASE("Every command ends at its timeout with a report, though its input never comes", "[limits]") {
  const Folder folder;
  const std::string silent = pipe_in(folder, "silent.yaml");
  const std::vector<Words> commands{{"check", silent},
                                    {"prove", silent},
                                    {"solve", silent, "--for", "delay"},
                                    {"test", silent},
                                    {"simulate", silent},
                                    {"replay", silent},
                                    {"diff", kCounterModel, silent},
                                    {"conform", kCounterModel, "--history", silent}};
  std::deque<Process> processes;
  for (const Words& command : commands) processes.emplace_back(command + split("--timeout 50ms --format json"));
  Process explorer({"explore", silent, "--timeout", "50ms"});
  for (size_t index = 0; index < commands.size(); ++index) {
    const Outcome outcome = processes[index].finish();
    INFO(commands[index][0] << '\n' << outcome.err << outcome.out);
    CHECK(outcome.status == 3);
    CHECK_THAT(Json::parse(outcome.out).dump(), Contains("it reached --timeout 50ms"));
  }
  CHECK(explorer.finish().status == 3);
}

TEST_CASE("A signal during loading gives every report, in place of an earlier pass", "[limits]") {
  const Folder folder;
  const std::string silent = pipe_in(folder, "silent.yaml");
  Words reports;
  for (const std::string format : {"json", "junit", "sarif", "markdown"})
    reports = reports + Words{"--report", format + '=' + folder.path(format)};
  REQUIRE(run(Words{"check", kCounterModel} + reports).status == 0);

  Process process(Words{"check", silent} + reports);
  const std::ofstream writer(silent);  // It opens once the program is reading.
  CHECK_FALSE(std::filesystem::exists(folder.path("json")));
  process.signal(GENERATE(SIGINT, SIGTERM, SIGHUP));
  const Outcome outcome = process.finish();
  CHECK(outcome.status == 3);
  CHECK_THAT(outcome.out, Contains("interrupted"));
  CHECK(Json::parse(read_file(folder.path("json"))).at("verdict") == "inconclusive");
  CHECK_THAT(read_file(folder.path("junit")), Contains(R"(errors="1")"));
  for (const char* format : {"sarif", "markdown"}) CHECK_THAT(read_file(folder.path(format)), Contains("interrupted"));
}

TEST_CASE("Input that pours in stops at --max-memory", "[limits]") {
  const Outcome outcome =
      run({"-c", R"(yes '# more' | "$0" check - --max-memory 16Mi --format json)", PROGRAM}, {.program = "sh"});
  CHECK(outcome.status == 3);
  CHECK_THAT(Json::parse(outcome.out).at("stopped"), Contains("--max-memory"));
}

TEST_CASE("A confirmed violation outlives work that does not stop", "[limits]") {
  // Once the search is cut short, the advice on shrinking it compiles the model with `quick` at 1, which takes long.
  Folder folder;
  const std::string model = folder.write("slow.kr", read_file(kEndlessModel) + R"(
    param quick = 2
    const last = 39 * (2 - quick)
    var v: [0..last]0..3
    controller c {
      action a(i: 0..last, j: 0..last)
        when forall k: 0..last { forall l: 0..last { v[k] + v[l] != v[i] * v[j] + 1 } } { v[i] = 1 }
    })");
  const Words options = split("--property never_meets --property stays_put --max-states 1000 --timeout 1s");
  Process waived(Words{"check", model, "--waive", "stays_put"} + options);
  const Json report = report_of(Words{"check", model} + options, 1);
  CHECK(steps_of(property_in(report, "stays_put")).size() == 1);
  CHECK(property_in(report, "never_meets").at("verdict") == "inconclusive");
  CHECK(waived.finish().status == 3);
}

TEST_CASE("A report that nobody reads does not outlast the timeout, or pass", "[limits]") {
  const Folder folder;
  const Outcome outcome =
      run({"check", kCounterModel, "--timeout", "200ms", "--report", "json=" + pipe_in(folder, "unread")});
  CHECK(outcome.status == 3);
  CHECK_THAT(outcome.err, Contains("could not all be written"));
}

TEST_CASE("A test that is cut short neither passes nor fails, unless an expectation is refuted", "[limits]") {
  Folder folder;
  const auto [variants, status] = GENERATE(table<std::string, int>({
      {"[{name: a, expect: {never_meets: holds}}]", 3},
      {"[{name: a, expect: {never_meets: inconclusive}}]", 3},
      {"[{name: a, expect: {never_meets: violated, stays_put: holds}}]", 1},
      {"[{name: a, expect: {stays_put: holds}}, {name: b, expect: {never_meets: holds}}]", 1},
  }));
  CHECK(report_of({"test", scenario_of(folder, variants), "--max-states", "1000"}, status).at("passed") == false);
}

TEST_CASE("A test does not pass what nothing is expected of", "[limits]") {
  Folder folder;
  const Words test{"test", scenario_of(folder, "[{name: a, expect: {stays_put: violated}}, {name: idle}]")};
  CHECK_THAT(refusal_of(test), Contains("variant idle has no expectations"));
  CHECK_THAT(refusal_of(test + split("--property stays_put --property never_meets")),
             Contains("no variant has an expectation of never_meets"));
  CHECK_THAT(run(test + split("--property stays_put")).err, Contains("are not tested: idle"));
}

}  // namespace
}  // namespace support::limits
