// solve against a sweep of check, on random models in which some numbers are made parameters.
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>
#include <regex>

#include "check/check.hpp"
#include "language/compile/compile.hpp"
#include "language/syntax/program.hpp"
#include "plain/printer.hpp"
#include "plain/temporal_generator.hpp"
#include "proof/solve/solve.hpp"
#include "support/seeds.hpp"

namespace {

using kr::solve::Point;
using kr::solve::Solution;

struct Puzzle {
  std::string text;
  std::vector<std::string> unknowns;
};

// A parameter takes the place of a literal, or of every literal like it.
void open_a_literal(Puzzle& puzzle, const std::string& name, std::mt19937& random) {
  const std::regex literal(random() % 4 == 0 ? R"(([<>=] )(\d+)\b)" : R"(((?:after|within|per|\{|\.\.) ?)(\d+s)\b)");
  const size_t body = puzzle.text.find("\n\n");
  const std::string rest = puzzle.text.substr(body);
  const std::vector<std::smatch> sites(std::sregex_iterator(rest.begin(), rest.end(), literal), {});
  if (sites.empty()) return;
  const std::smatch& chosen = sites[random() % sites.size()];
  const std::string value = chosen.str(2);
  const bool everywhere = random() % 3 == 0;
  std::for_each(sites.rbegin(), sites.rend(), [&](const std::smatch& site) {
    if (&site == &chosen || (everywhere && site.str(2) == value))
      puzzle.text.replace(body + site.position(2), site.length(2), name);
  });
  puzzle.text.insert(0, fmt::format("param {} = {}\n", name, value));
  puzzle.unknowns.push_back(name);
}

Puzzle draw_puzzle(std::uint32_t seed) {
  const plain::Family family = seed % 5 == 0 ? plain::Family::Untimed : plain::Family::Timed;
  Puzzle puzzle{
      "\n\n" + print((seed % 2 == 0 ? plain::generate(seed, family) : plain::generate_temporal(seed, family)).model),
      {}};
  std::mt19937 random(seed);
  open_a_literal(puzzle, "first_unknown", random);
  if (seed % 3 == 0) open_a_literal(puzzle, "second_unknown", random);
  return puzzle;
}

kr::Settings settings_for(const Solution& solution, const Point& point) {
  kr::Settings settings;
  for (size_t i = 0; i < point.size(); ++i) settings[solution.axes[i].name] = {solution.axes[i].spell(point[i])};
  return settings;
}

// By compiling the condition as it is printed.
bool includes(const Solution& solution, const kr::solve::Values& values, const Point& point) {
  if (values.empty) return false;
  std::string text;
  for (const auto& [name, setting] : settings_for(solution, point))
    text += fmt::format("param {} = {}\n", name, setting.text);
  text += fmt::format("param answer = {}\n", values.condition);
  const bool met = kr::compile::compile(kr::syntax::parse_program("answer.kr", text)).parameters.back().number != 0;
  if (point.size() == 1)
    CHECK(met == std::ranges::any_of(values.intervals, [&](kr::core::Range range) {
            return range.covers({point[0], point[0]});
          }));
  return met;
}

std::vector<Point> points_to_sweep(const Solution& solution) {
  std::vector<Point> points{{}};
  for (const kr::solve::Axis& axis : solution.axes) {
    std::vector<Point> longer;
    for (const int steps :
         solution.axes.size() == 1 ? std::vector{0, 1, 2, 3, 4, 5, 6, 7, 9, 14, 33} : std::vector{0, 1, 2, 4, 9}) {
      for (const Point& point : points) longer.emplace_back(point).push_back(steps * axis.step);
    }
    points = longer;
  }
  return points;
}

// To the end, so that an error is met wherever it lies. Nothing if that is inconclusive.
std::optional<bool> passes_check(const kr::syntax::Program& program, const kr::Settings& settings,
                                 const kr::check::Options& options) {
  kr::Budget budget({.states = 200'000});
  try {
    const kr::check::Result result = kr::check::check(kr::compile::compile(program, settings), options, budget);
    if (result.error || result.verdict() == kr::check::Verdict::Violated) return false;
    if (result.stopped.empty() && result.properties.at(0).verdict == kr::check::Verdict::Holds) return true;
    return {};
  } catch (const kr::InputError&) {
    return false;
  }
}

struct Tally {
  int solved = 0;
  int exact = 0;
  int mixed = 0;  // Some values are safe and some are not.
};

void compare_with_sweep(const Puzzle& puzzle, const kr::syntax::Program& program, const std::string& property,
                        Tally& tally) {
  kr::solve::Task task{
      .unknowns = puzzle.unknowns,
      .options = {.properties = {property}, .search = {.threads = 1, .backend = kr::search::Backend::Interpreter}}};
  task.parts = {[&](const kr::Variation& variation) { return kr::compile::compile(program, {}, {}, variation); }};
  task.check_whole = [&](const kr::Settings& settings, kr::Budget& budget) {
    return kr::check::check(kr::compile::compile(program, settings), task.options, budget);
  };
  kr::Budget budget({.time = support::from_environment("KUBERACE_RANDOM_SECONDS", 1) * 1000});
  Solution solution;
  try {
    solution = kr::solve::solve(task, budget);
  } catch (const kr::InputError& error) {
    REQUIRE(error.diagnostic().code == "unsolvable");
    return;
  } catch (const std::exception& error) {
    FAIL(error.what());
  }
  INFO("safe: " << solution.safe.condition << "; undecided: " << solution.undecided.condition);
  kr::check::Options thorough = task.options;
  thorough.coverage = true;
  std::set<bool> seen;
  for (const Point& point : points_to_sweep(solution)) {
    if (includes(solution, solution.undecided, point)) continue;
    INFO(spell(solution.axes, point));
    const std::optional<bool> passes = passes_check(program, settings_for(solution, point), thorough);
    if (!passes) continue;
    REQUIRE(includes(solution, solution.safe, point) == *passes);
    seen.insert(*passes);
  }
  ++tally.solved;
  tally.exact += solution.undecided.empty ? 1 : 0;
  tally.mixed += seen.size() == 2 ? 1 : 0;
}

TEST_CASE("Slow: solve never contradicts a sweep of check", "[random][solve]") {
  const std::uint32_t first = support::first_seed();
  Tally tally;
  for (std::uint32_t seed = first; seed < first + support::model_count(16); ++seed) {
    const Puzzle puzzle = draw_puzzle(seed);
    if (puzzle.unknowns.empty()) continue;
    const kr::syntax::Program program = kr::syntax::parse_program("random.kr", puzzle.text);
    for (const kr::core::Property& property : kr::compile::compile(program).properties) {
      INFO("KUBERACE_RANDOM_SEED=" << seed << " --property " << property.name);
      compare_with_sweep(puzzle, program, property.name, tally);
    }
  }
  CAPTURE(tally.solved, tally.exact, tally.mixed);
  CHECK(tally.mixed > 0);
  CHECK(2 * tally.exact > tally.solved);
}

}  // namespace
