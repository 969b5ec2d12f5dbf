#include <catch2/catch.hpp>

#include "support/program.hpp"

namespace {

// A user at a pseudo-terminal, who waits for each prompt before typing.
class User {
 public:
  explicit User(const std::string& target)
      : process({"explore", target}, {.environment = {{"TERM", "xterm"}, {"NO_COLOR", "1"}}, .interactive = true}) {}

  void types(const std::string& keys, const std::string& and_sees) {
    REQUIRE(process.await("kuberace> "));
    process.await_reading();
    process.type(keys);
    REQUIRE(process.await(and_sees));
  }

  int leaves() {
    types("\x04", "\n");
    return process.finish().status;
  }

  support::Process process;
};

}  // namespace

TEST_CASE("At a terminal, lines can be edited, recalled and completed", "[explore]") {
  User user("scale-down-race");
  user.types(
      "0 + 2\x01"
      "4\n",
      "\n42\r");
  user.types("\033[A0\n", "\n60\r");
  user.types("pri\t job.tal\t[et\t].succ\t + 7\n", "\n7\r");
  user.types("step job.cr\t\n", "creates etl-");
  user.types("get no\t\n", "node-b");
  user.types("re\t", "reach  reachable  reload  restart");
  user.types("start\n", "You are at the start");
  user.types("invariant long {\n", "...> ");
  user.process.await_reading();
  user.process.type("jobs[0] != Absent }\n");
  REQUIRE(user.process.await("HOLDS long"));
  CHECK(user.leaves() == 0);
}

TEST_CASE("Ctrl-C drops a line or stops a search, and nothing else", "[explore]") {
  User user(SOURCE_ROOT "/tests/cli/endless.kr");
  user.types("step 2\n", "position[1] = 1");
  user.types("half a thought", "half a thought");
  user.process.await_reading();
  user.process.type("\x03");
  user.types("check\n", "a second");
  user.process.type("\x03");
  REQUIRE(user.process.await("INCONCLUSIVE never_meets"));
  user.types("position[1] + 10\n", "\n11\r");
  user.types("invariant position[2] < 3\n", "3 steps, shortest possible");
  CHECK(user.leaves() == 0);
}

TEST_CASE("An edited model is read again, unless it is broken", "[explore]") {
  support::Folder folder;
  const auto write = [&](const std::string& limit) {
    return folder.write("m.kr", "var n: 0..3\ncontroller c { action grow when n < " + limit + " { n += 1 } }\n");
  };
  User user(write("3"));
  user.types("invariant n < 2\n", "VIOLATED invariant_1");
  write("oops");
  user.types("reload\n", "unknown name 'oops'");
  user.types("load\n", "after step 2");
  write("1");
  user.types("reload\n", "after step 1");
  user.types("check\n", "HOLDS invariant_1");
  CHECK(user.leaves() == 0);
}
