#include <catch2/catch.hpp>
#include <deque>

#include "large/runs.hpp"

using Catch::Contains;
using namespace support;
using large::scale_down;

TEST_CASE("Two-phase commit has its known states", "[large]") {
  for (const auto& [managers, states] : {std::pair{"3", 288}, {"5", 8832}}) {
    const Words check{"check", SOURCE_ROOT "/tests/models/two_phase_commit.kr", "--set",
                      std::string("managers=") + managers};
    CHECK(report_of(check + split("--symmetry off --reduce off"), 0).at("stats").at("states") == states);
  }
}

TEST_CASE("A search that is cut short says what multiplies its states, and what would help", "[large]") {
  const Words check = scale_down("--set nodes=3 --set pods=4 --symmetry off --max-states 100000");
  const Json growth = report_of(check, 3).at("growth");
  CHECK(growth.at("variables").at(0).at("name") == "pod");
  CHECK_THAT(growth.at("advice").dump(),
             Contains("--symmetry on") && Contains("--set pods=2") && !Contains("--reduce"));
  CHECK_THAT(run(check).out, Contains("the actors with the most steps: "));
  CHECK(report_of(scale_down(""), 0).at("growth").is_null());
}

TEST_CASE("Independent steps are taken in one order, and a violation keeps its shortest trace", "[large]") {
  Folder folder;
  const std::string model = folder.write("m.kr", R"(param most = 7
symmetric Worker[7]
var done: 0..7
controller worker[w: Worker] {
  var at: 0..4
  action prepare when at < 3 { at += 1 }
  action finish when at == 3 { at = 4
    done = min(done + 1, 7) }
}
invariant few { done <= most }
invariant counted { done <= count w: Worker { worker[w].at == 4 } }
reachable some { done == 2 })");
  const Words check{"check", model, "--symmetry", "off"};
  const Json reduced = report_of(check, 0);
  const Json whole = report_of(check + split("--partial-order off"), 0);
  CHECK(reduced.at("stats").at("partial_order") == true);
  CHECK(whole.at("stats").at("states") == 78'125);
  CHECK(reduced.at("stats").at("states") < 78'125 / 10);
  CHECK(reduced.at("properties") == whole.at("properties"));
  CHECK(steps_of(property_in(report_of(check + split("--set most=2"), 1), "few")).size() == 12);
}

TEST_CASE("Several processes can fill one cache of native code at once", "[large]") {
  const Folder cache;
  std::deque<Process> all;
  for (int count = 0; count < 4; ++count)
    all.emplace_back(scale_down("--backend native --reduce off"),
                     Setup{.environment = {{"XDG_CACHE_HOME", cache.path()}}});
  for (Process& process : all)
    CHECK_THAT(process.finish().out, Contains("Explored all 13,545 states") && Contains("native"));
  CHECK(std::distance(std::filesystem::directory_iterator(cache.path("kuberace")), {}) == 1);
}
