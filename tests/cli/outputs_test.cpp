// What is left in the files that a command line names, when a run fails or the files cannot be written.
#include <catch2/catch.hpp>

#include "support/program.hpp"

namespace support::outputs {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

constexpr const char* kModel = SOURCE_ROOT "/tests/cli/counter.kr";

TEST_CASE("A run that is refused leaves no earlier report in place", "[outputs]") {
  Folder folder;
  fs::create_symlink(folder.write("linked.md", ""), folder.path("link.md"));
  const Words reports{"--report", "json=" + folder.path("a.json"), "--report=junit=" + folder.path("a.xml"), "--report",
                      "markdown=" + folder.path("link.md")};
  REQUIRE(run(Words{"check", kModel} + reports).status == 0);
  REQUIRE_THAT(read_file(folder.path("linked.md")), Contains("passed"));

  const std::string broken = folder.write("broken.kr",
                                          "var n: 0..1\ncontroller c { action a { n += 1 } }\n"
                                          "invariant small { n < 2 }");
  const std::vector<Words> failures{{"check", kModel, "--no-such-option"},
                                    {"chekc", kModel},
                                    {"check", folder.path("absent.kr")},
                                    {"check", kModel, "--report", "text=" + folder.path()},
                                    {"check", broken},
                                    {"test", kModel}};
  refusal_of(failures.at(GENERATE(range(0, 6))) + reports);
  CHECK_FALSE(fs::exists(folder.path("a.json")));
  CHECK_FALSE(fs::exists(folder.path("a.xml")));
  CHECK(fs::is_symlink(folder.path("link.md")));
  CHECK(read_file(folder.path("linked.md")).empty());
}

TEST_CASE("Input is never discarded for an earlier report", "[outputs]") {
  Folder folder;
  const auto [name, text] = GENERATE(table<std::string, std::string>(
      {{"model.kr", "var n: bool"}, {"pod.json", R"({"apiVersion": "v1"})"}, {"named", "var n: bool"}}));
  const std::string file = folder.write(name, text);
  const std::string target = name == "named" ? file : kModel;
  refusal_of({"check", target, "--report", "json=" + file, "--no-such-option"});
  refusal_of({"prove", target, "--certificate", file, "--no-such-option"});
  CHECK(read_file(file) == text);
}

TEST_CASE("A full disk costs neither the verdict nor the other reports, and is no pass", "[outputs]") {
  const Folder folder;
  const Outcome outcome = run(
      {GENERATE("check", "prove"), kModel, "--report", "junit=/dev/full", "--report", "json=" + folder.path("a.json")});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.out, Contains(" small "));
  CHECK_THAT(outcome.err, Contains("cannot write '/dev/full'"));
  CHECK(Json::parse(read_file(folder.path("a.json"))).at("verdict") == "holds");

  const Outcome certified = run({"prove", kModel, "--certificate", "/dev/full"});
  CHECK(certified.status == 2);
  CHECK_THAT(certified.out, Contains("PROVED small"));
}

TEST_CASE("A trace that cannot be written leaves the verdict on standard output, and no half of a file", "[outputs]") {
  const Folder folder;
  const Outcome outcome =
      run({"-c", R"({ ulimit -f 0; "$0" check "$1" --set top=2 --trace-dir "$2"; echo "exit $?"; } | cat)", PROGRAM,
           kModel, folder.path()},
          {.program = "sh"});
  CHECK_THAT(outcome.out, Contains("VIOLATED small") && Contains("exit 2"));
  CHECK_THAT(outcome.err, Contains("unwritable-output"));
  CHECK(fs::is_empty(folder.path()));
}

TEST_CASE("Standard output that is full is an error, and one that --report names is added to", "[outputs]") {
  const Outcome full = run({"-c", R"("$0" check "$1" >/dev/full)", PROGRAM, kModel}, {.program = "sh"});
  CHECK(full.status == 2);
  CHECK_THAT(full.err, Contains("standard output"));

  const Outcome both =
      run({"-c", R"(echo first >log; "$0" check "$1" --report junit=/dev/stdout >>log; cat log)", PROGRAM, kModel},
          {.program = "sh"});
  CHECK_THAT(both.out, Catch::StartsWith("first") && Contains("<testsuites") && Contains("HOLDS small"));
}

}  // namespace
}  // namespace support::outputs
