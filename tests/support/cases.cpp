#include "support/cases.hpp"

#include <boost/algorithm/string.hpp>
#include <catch2/catch.hpp>
#include <fstream>

#include "support/program.hpp"

namespace support {
namespace {

Words with_paths(const std::string& folder, const std::string& command) {
  Words words = split(command);
  for (std::string& word : words) {
    const size_t name = word.find(':') + 1;
    if (word.ends_with(".yaml") || word.ends_with(".kr")) word.insert(name, SOURCE_ROOT "/tests/" + folder + "/");
  }
  return words;
}

std::string account_of(const Case& each, const Words& command) {
  if (each.status == 2) return refusal_of(command);
  const Json report = report_of(command, each.status);
  if (each.violated.empty()) return report.dump();
  const Json property = property_in(report, each.violated);
  CHECK(property.at("verdict") == "violated");
  return property.dump();
}

}  // namespace

void expect_verdicts(const std::string& folder, const std::vector<Case>& cases) {
  for (const Case& each : cases) {
    DYNAMIC_SECTION(each.why) {
      CHECK_THAT(account_of(each, with_paths(folder, each.command)), Catch::Contains(each.phrase));
    }
  }
}

void expect_listed_verdicts(const std::string& folder) {
  std::vector<Case> cases;
  std::ifstream list(SOURCE_ROOT "/tests/" + folder + "/cases.txt");
  for (std::string line; std::getline(list, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    std::vector<std::string> cells;
    boost::iter_split(cells, line, boost::first_finder("|"));
    for (std::string& cell : cells) boost::trim(cell);
    cases.push_back({cells.at(3), cells.at(2), std::stoi(cells.at(0)), cells.at(1), cells.at(4)});
  }
  REQUIRE(!cases.empty());
  expect_verdicts(folder, cases);
}

}  // namespace support
