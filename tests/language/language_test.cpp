// Checks every model in the folders beside this file against the `//!` lines at its top, in several modes.
// To run one: kuberace_tests [language] -c time/unbounded.kr
//
//   check FLAGS             starts a case; a model may have several
//   exit N                  the exit status
//   VERDICT NAME            holds, violated, inconclusive, or vacuous for a property that holds vacuously
//     ... in N              with a counterexample or witness of N steps
//     ... in N at TIME...   taken at these times
//   loop NAME N M [TIME]    its counterexample has N steps before a loop of M (0 at rest), with TIME to a round
//   worst NAME VALUE        its worst case: a count, a duration or unbounded
//   idle ACTION...          exactly these actions never fired
//   says TEXT               some step of some trace has this sentence
//   stats KEY=N...          states, transitions and depth without reduction; classes for the states with symmetry
//   limit TEXT              a scope limit is reached; any that is not listed must not be
//   error TEXT              standard error has this text, which follows the model's name if it starts with LINE:COLUMN
//   trace N                 the error comes with a trace of N steps
//
// Work the answers out by hand, and say how in the model's first comment. Folders named `parts` hold files to import.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <set>
#include <sstream>

#include "base/units.hpp"
#include "support/program.hpp"

namespace support {
namespace {

namespace fs = std::filesystem;

struct Mode {
  const char* backend;
  int threads;
  bool symmetry;
  bool reduce;

  [[nodiscard]] Words flags() const {
    return split(fmt::format("--backend {} --threads {} --symmetry {} --reduce {}", backend, threads,
                             symmetry ? "on" : "off", reduce ? "on" : "off"));
  }
};

constexpr std::array kModes{Mode{"interpreter", 1, false, false}, Mode{"native", 7, true, false},
                            Mode{"auto", 2, true, true}};

struct Expectation {
  std::string keyword;
  std::string text;
};

struct ModelCase {
  std::string flags;
  int status = -1;
  Words limits{};
  std::vector<Expectation> expectations{};
};

std::vector<ModelCase> cases_in(const fs::path& model) {
  std::vector<ModelCase> cases;
  std::ifstream file(model);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with("//!")) continue;
    std::istringstream words(line.substr(3));
    std::string keyword;
    std::string text;
    std::getline(words >> keyword >> std::ws, text);
    if (keyword == "check") {
      cases.push_back({text});
      continue;
    }
    REQUIRE_FALSE(cases.empty());
    if (keyword == "exit") {
      cases.back().status = std::stoi(text);
    } else if (keyword == "limit") {
      cases.back().limits.push_back(text);
    } else {
      cases.back().expectations.push_back({keyword, text});
    }
  }
  return cases;
}

void expect_verdict(const Json& report, const std::string& verdict, const Words& words) {
  const Json property = property_in(report, words.at(0));
  CHECK(property.at("verdict") == (verdict == "vacuous" ? "holds" : verdict));
  CHECK(property.at("vacuous") == (verdict == "vacuous"));
  if (property.at("kind") == "invariant" && verdict != "inconclusive") CHECK(property.at("certified") == true);
  if (words.size() == 1) return;

  const Json steps = steps_of(property);
  REQUIRE(words.at(1) == "in");
  CHECK(steps.size() == std::stoul(words.at(2)));
  if (words.size() == 3) return;

  REQUIRE(words.at(3) == "at");
  std::vector<kr::Millis> expected;
  for (size_t i = 4; i < words.size(); ++i) expected.push_back(kr::parse_duration(words[i]).value_or(-1));
  std::vector<kr::Millis> found;
  for (const Json& step : steps) found.push_back(step.at("time_ms"));
  CHECK(found == expected);
}

void expect_stats(const Json& stats, const Mode& mode, const Words& words) {
  if (mode.reduce) return;
  CHECK(stats.at("exhaustive") == true);
  const bool has_classes = words.back().starts_with("classes=");
  for (const std::string& word : words) {
    const std::string key = word.substr(0, word.find('='));
    const bool of_classes = key == "classes";
    if (key != "depth" && of_classes != (mode.symmetry && has_classes)) continue;
    CHECK(stats.at(of_classes ? "states" : key) == std::stoul(word.substr(key.size() + 1)));
  }
}

void expect_loop(const Json& report, const Words& words) {
  const Json counterexample = property_in(report, words.at(0)).at("counterexample");
  CHECK(counterexample.at("loop_start") == std::stoul(words.at(1)));
  CHECK(counterexample.at("steps").size() == std::stoul(words.at(1)) + std::stoul(words.at(2)));
  if (words.size() > 3) CHECK(counterexample.at("round_ms") == kr::parse_duration(words[3]).value());
}

void expect_worst_case(const Json& report, const Words& words) {
  const Json property = property_in(report, words.at(0));
  if (words.at(1) == "unbounded") {
    CHECK(property.at("worst_case").is_null());
  } else {
    CHECK(property.at("worst_case") ==
          (property.at("kind") == "rate" ? std::stol(words[1]) : kr::parse_duration(words[1]).value()));
  }
}

void expect_report(const Json& report, const Mode& mode, const Expectation& expected) {
  if (expected.keyword == "stats") {
    expect_stats(report.at("stats"), mode, split(expected.text));
  } else if (expected.keyword == "loop") {
    expect_loop(report, split(expected.text));
  } else if (expected.keyword == "worst") {
    expect_worst_case(report, split(expected.text));
  } else if (expected.keyword == "idle") {
    CHECK(report.at("never_fired").get<Words>() == split(expected.text));
  } else if (expected.keyword == "says") {
    CHECK_THAT(report.dump(), Catch::Contains(R"("text":)" + Json(expected.text).dump()));
  } else {
    expect_verdict(report, expected.keyword, split(expected.text));
  }
}

// A step's line starts with its number and its time, as in "3  +2s".
size_t count_steps(const std::string& text) {
  size_t steps = 0;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const Words words = split(line);
    if (words.size() > 2 && words[0] == std::to_string(steps + 1) && words[1].starts_with('+')) ++steps;
  }
  return steps;
}

void expect_error(const std::string& err, const fs::path& model, const Expectation& expected) {
  if (expected.keyword == "trace") {
    CHECK(count_steps(err) == std::stoul(expected.text));
    return;
  }
  REQUIRE(expected.keyword == "error");
  const bool placed = std::isdigit(expected.text.at(0)) != 0 && expected.text.find(':') != std::string::npos;
  CHECK_THAT(err, Catch::Contains((placed ? model.string() + ":" : "") + expected.text));
}

void check_case(const fs::path& model, const ModelCase& expected, const Mode& mode) {
  const Words arguments = Words{"check", model, "--format", "json"} + split(expected.flags) + mode.flags();
  const Outcome outcome = run(arguments);
  INFO(fmt::format("kuberace {}\n{}", fmt::join(arguments, " "), outcome.err));
  REQUIRE(outcome.status == expected.status);
  if (outcome.status == 2) {
    REQUIRE_FALSE(expected.expectations.empty());
    for (const Expectation& expectation : expected.expectations) expect_error(outcome.err, model, expectation);
    return;
  }
  const Json report = Json::parse(outcome.out);
  CHECK(report.at("limits_reached").get<Words>() == expected.limits);
  for (const Expectation& expectation : expected.expectations) {
    INFO(expectation.keyword << ' ' << expectation.text);
    expect_report(report, mode, expectation);
  }
}

TEST_CASE("each model gets the answers that its comments state", "[language]") {
  const fs::path root = SOURCE_ROOT "/tests/language";
  std::set<fs::path> models;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    const fs::path& path = entry.path();
    if (path.extension() == ".kr" && path.parent_path().filename() != "parts") models.insert(path);
  }
  REQUIRE_FALSE(models.empty());
  for (const fs::path& model : models) {
    DYNAMIC_SECTION(model.lexically_relative(root).string()) {
      const std::vector<ModelCase> cases = cases_in(model);
      REQUIRE_FALSE(cases.empty());
      for (const ModelCase& each : cases) {
        for (const Mode& mode : kModes) check_case(model, each, mode);
      }
    }
  }
}

}  // namespace
}  // namespace support
