#include <catch2/catch.hpp>

#include "gate/designs.hpp"

using Catch::Contains;
using namespace support;
using namespace designs;

TEST_CASE("A waiver covers only the finding that it names", "[gate]") {
  Folder folder;
  const Words check{"check", folder.write("a.yaml", cluster({{"web", "64"}, {"api", "64"}, {"db", "1"}})), "--property",
                    "pods_get_scheduled"};
  const Words web = split("--waive pods_get_scheduled:Deployment/web");
  const Words api = split("--waive pods_get_scheduled:Deployment/api");
  CHECK(report_of(check + web, 1).at("waivers").at(0).at("status") == "matched");
  const Json waived = report_of(check + web + api, 0);
  CHECK(property_in(waived, "pods_get_scheduled").at("verdict") == "violated");
  CHECK(property_in(waived, "pods_get_scheduled").at("counterexample").at("waived") == true);
  CHECK_THAT(run(check + split("--waive pods_get_scheduled")).out,
             Contains("WAIVED pods_get_scheduled") && !Contains("VIOLATED"));

  const std::string needless = GENERATE("Deployment/db", "Deployment/gone");
  const Json stale = report_of(check + web + api + Words{"--waive", "pods_get_scheduled:" + needless}, 0);
  CHECK(stale.at("waivers").at(2).at("status") == "stale");
  CHECK_THAT(stale.at("warnings").at(0).get<std::string>(), Contains("no longer matches"));
}

TEST_CASE("A waiver does not turn an unfinished search into a pass", "[gate]") {
  const Words both = Words{"check", SOURCE_ROOT "/tests/cli/endless.kr"} +
                     split("--property never_meets --property stays_put --max-states 1000");
  report_of(both, 1);
  report_of(both + split("--waive stays_put"), 3);
  report_of(both + split("--waive stays_put --waive never_meets"), 3);
}

TEST_CASE("A scenario's waivers count for check and prove", "[gate]") {
  Folder folder;
  folder.write("counter.kr", read_file(SOURCE_ROOT "/tests/cli/counter.kr"));
  const std::string scenario = folder.write(
      "s.yaml", "apiVersion: kuberace/v1\nkind: Scenario\nspec: {models: [counter.kr], set: {top: 2}, waive: [small]}");
  const std::string command = GENERATE("check", "prove");
  CHECK(report_of({command, scenario}, 0).at("waivers").at(0).at("status") == "matched");
  CHECK_THAT(run({command, scenario, "--set", "top=1"}).err, Contains("s.yaml:3") && Contains("small holds"));
  CHECK_THAT(refusal_of({command, scenario, "--waive", "smal"}), Contains("did you mean 'small'"));
}

TEST_CASE("An output that cannot be written is refused before the search", "[gate]") {
  Folder folder;
  const std::string endless = folder.write("endless.kr", read_file(SOURCE_ROOT "/tests/cli/endless.kr"));
  CHECK_THAT(refusal_of({"check", endless, "--report", "junit=" + endless + "/a.xml"}), Contains("unwritable-output"));
  CHECK_THAT(refusal_of({"check", endless, "--report", "junit=" + folder.path()}), Contains("unwritable-output"));
  CHECK_THAT(refusal_of({"check", endless, "--trace-dir", endless}), Contains("unwritable-output"));
  CHECK_THAT(refusal_of({"check", endless, "--report", "json=" + endless}), Contains("write over"));
}

TEST_CASE("Colour follows the terminal, NO_COLOR and --color", "[gate]") {
  const Words check{"check", SOURCE_ROOT "/tests/cli/counter.kr"};
  const auto on_screen = [&](const std::string& no_color) {
    return run(check, {.environment = {{"TERM", "xterm"}, {"NO_COLOR", no_color}}, .interactive = true}).err;
  };
  CHECK_THAT(on_screen(""), Contains("\033[32mHOLDS"));
  CHECK_THAT(on_screen("1"), Contains("HOLDS") && !Contains("\033[32m"));
  CHECK_THAT(run(check).out, !Contains("\033"));
  CHECK_THAT(run(check + split("--color always")).out, Contains("\033[32mHOLDS"));
  CHECK_THAT(run(check + split("--color always --format markdown")).out, !Contains("\033"));
}
