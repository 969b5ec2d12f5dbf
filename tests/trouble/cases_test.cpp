// Everyday broken set-ups, most beside a mended twin. The benchmark times the same list.
#include "support/cases.hpp"

#include <boost/algorithm/string.hpp>
#include <catch2/catch.hpp>
#include <fstream>

namespace support {

TEST_CASE("Volumes, admission, probes, Services and hooks get their verdicts", "[trouble]") {
  std::vector<Case> cases;
  std::ifstream list(SOURCE_ROOT "/tests/trouble/cases/cases.txt");
  for (std::string line; std::getline(list, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    std::vector<std::string> cells;
    boost::iter_split(cells, line, boost::first_finder("|"));
    for (std::string& cell : cells) boost::trim(cell);
    cases.push_back({cells.at(3), cells.at(2), std::stoi(cells.at(0)), cells.at(1), cells.at(4)});
  }
  REQUIRE(!cases.empty());
  expect_verdicts("trouble/cases", cases);
}

}  // namespace support
