#include <catch2/catch.hpp>

#include "support/program.hpp"

using Catch::Contains;
using namespace support;

TEST_CASE("Random runs find the scale-down race, shrink it and do not call it shortest", "[traces]") {
  const Folder folder;
  const Words simulate = split("simulate scale-down-race --seed 7");
  const Json found =
      property_in(report_of(simulate + Words{"--trace-dir", folder.path()}, 1), "no_pod_on_deleted_node");
  CHECK(found.at("certified") == true);
  CHECK(found.at("counterexample").at("shortest") == false);
  CHECK(steps_of(found).size() <= 10);
  const std::string text = run(simulate).out;
  CHECK_THAT(text, !Contains("shortest possible"));
  CHECK(text == run(simulate).out);
  report_of({"replay", folder.path("no_pod_on_deleted_node.json")}, 1);
}

TEST_CASE("Random runs that find nothing are inconclusive", "[traces]") {
  const Json report = report_of({"simulate", SOURCE_ROOT "/tests/models/taint_delay.kr", "--runs", "300"}, 3);
  CHECK(property_in(report, "no_pod_on_deleted_node").at("verdict") == "inconclusive");
  report_of({"simulate", SOURCE_ROOT "/tests/cli/counter.kr", "--property", "moves"}, 3);
}

TEST_CASE("Random runs reach what a search cannot, and find loops and rates", "[traces]") {
  const Words deep{"simulate", SOURCE_ROOT "/tests/cli/endless.kr", "--property", "stays_put"};
  CHECK(steps_of(property_in(report_of(deep, 1), "stays_put")).size() == 1);
  const Json stuck =
      report_of({"simulate", SOURCE_ROOT "/tests/models/stuck_pull.kr", "--property", "job_finishes"}, 1);
  CHECK(!property_in(stuck, "job_finishes").at("counterexample").at("loop_start").is_null());
  report_of({"simulate", SOURCE_ROOT "/tests/models/crash_loop.kr", "--set", "allowed=2"}, 1);
}
