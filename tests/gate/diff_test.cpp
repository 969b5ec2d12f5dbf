#include <catch2/catch.hpp>

#include "gate/designs.hpp"

namespace {

using Catch::Contains;
using namespace support;
using namespace designs;

const Words sleeping = split("diff scale-down-race scale-down-race --variant taint-sleep-recheck");

}  // namespace

TEST_CASE("A shorter delay is a regression, and a longer one a fix", "[gate]") {
  const Json worse = report_of(sleeping + split("--old-set delay=5s --new-set delay=3s"), 1);
  CHECK(changes_in(worse) == Words{"broken no_pod_on_deleted_node etl"});
  const Json& variant = worse.at("variants").at(0);
  CHECK(variant.at("changes").at(0).at("counterexample").at("steps").back().at("action") == "delete");
  CHECK(variant.at("assumptions_changed").at(0) ==
        Json::parse(R"({"kind": "assumption", "old": "delay=5s", "new": "delay=3s"})"));

  CHECK(changes_in(report_of(sleeping + split("--old-set delay=3s --new-set delay=5s"), 0)) ==
        Words{"fixed no_pod_on_deleted_node etl"});
  CHECK(changes_in(report_of(sleeping + split("--old-set delay=3s --new-set delay=2s"), 0)) ==
        Words{"still_failing no_pod_on_deleted_node etl"});
}

TEST_CASE("Taking the second look out of a copy of the library is a regression", "[gate]") {
  Folder library;
  for (const std::string folder : {"models", "properties"})
    std::filesystem::copy(SOURCE_ROOT "/" + folder, library.path(folder), std::filesystem::copy_options::recursive);
  library.write("models/autoscaler.kr", replaced(read_file(library.path("models/autoscaler.kr")),
                                                 "let found = seen_on(n)", "let found = known"));
  CHECK(changes_in(report_of(sleeping + Words{"--new-library", library.path()}, 1)) ==
        Words{"broken no_pod_on_deleted_node etl"});
}

TEST_CASE("An old offender does not hide a new one, nor does its moving make it new", "[gate]") {
  Folder folder;
  const std::string one = folder.write("one.yaml", cluster({{"web", "64"}, {"api", "1"}}));
  const std::string both = folder.write("both.yaml", cluster({{"web", "64"}, {"api", "64"}}));
  const std::string moved = folder.write("moved.yaml", cluster({{"api", "1"}, {"web", "64"}}));
  const Words only = split("--property pods_get_scheduled");
  CHECK_THAT(changes_in(report_of(Words{"diff", one, both} + only, 1)),
             Contains(Words{"broken pods_get_scheduled api", "still_failing pods_get_scheduled web"}));
  CHECK(changes_in(report_of(Words{"diff", one, moved} + only, 0)).empty());
  report_of(Words{"diff", one, both} + only + split("--waive pods_get_scheduled:Deployment/api"), 0);
  report_of(Words{"diff", one, both} + only + split("--waive pods_get_scheduled:Deployment/web"), 1);
}

TEST_CASE("A property that goes, or becomes vacuous, is a regression", "[gate]") {
  Folder folder;
  const std::string model =
      "param top = 2\nvar n: 0..3\ncontroller c { action grow when n < top { n += 1 } }\ninvariant low { n <= top }\n";
  const std::string with = folder.write("with.kr", model + "invariant guarded { n == 2 implies top > 1 }\n");
  const std::string without = folder.write("without.kr", model);
  CHECK(changes_in(report_of({"diff", with, without}, 1)) == Words{"gone guarded"});
  CHECK(changes_in(report_of({"diff", without, with}, 0)) == Words{"added guarded"});
  CHECK(changes_in(report_of({"diff", with, with, "--new-set", "top=1"}, 1)) == Words{"vacuous guarded"});
  CHECK_THAT(run({"diff", with, with}).err, Contains("identical"));
  CHECK(run({"diff", with, without}).err.empty());
}

TEST_CASE("A side that is cut short makes a diff inconclusive", "[gate]") {
  const std::string endless = SOURCE_ROOT "/tests/cli/endless.kr";
  CHECK(changes_in(report_of({"diff", endless, endless, "--max-states", "1000"}, 3)) == Words{"undecided never_meets"});
}

TEST_CASE("A diff tells how a rate moved", "[gate]") {
  const Json report = report_of(split("diff crash-loop-backoff crash-loop-backoff --property restart_rate "
                                      "--old-variant default --new-variant front-loaded"),
                                0);
  const Json& move = report.at("variants").at(0).at("worst_cases_moved").at(0);
  CHECK(move.at("old").at("worst_case") == 5);
  CHECK(move.at("new").at("worst_case") == 6);
}

TEST_CASE("Without --variant, a diff pairs every variant by name", "[gate]") {
  Folder folder;
  folder.write("counter.kr", read_file(SOURCE_ROOT "/tests/cli/counter.kr"));
  const std::string head = "apiVersion: kuberace/v1\nkind: Scenario\nspec:\n  models: [counter.kr]\n  variants: ";
  const std::string before = folder.write("before.yaml", head + "[{name: a}, {name: b, set: {top: 2}}]");
  const std::string after = folder.write("after.yaml", head + "[{name: b}, {name: a, set: {top: 2}}]");
  CHECK(changes_in(report_of({"diff", before, after}, 1)) == Words{"fixed small", "broken small"});
}
