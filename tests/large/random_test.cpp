// Each way to search a large model against the plain way, on random models.
#include <fmt/format.h>

#include <barrier>
#include <catch2/catch.hpp>
#include <future>
#include <random>
#include <set>

#include "check/check.hpp"
#include "language/compile/compile.hpp"
#include "language/syntax/program.hpp"
#include "plain/printer.hpp"
#include "plain/temporal_generator.hpp"
#include "search/checkpoint.hpp"
#include "search/peers.hpp"
#include "search/space.hpp"
#include "support/folder.hpp"
#include "support/seeds.hpp"

namespace {

using kr::check::Options;
using kr::check::Result;
using kr::search::Parcel;

std::string findings_in(const Result& result) {
  std::string text = fmt::format("{}{}\n", result.stopped, result.error ? result.error->diagnostic.code : "");
  for (const auto& property : result.properties) {
    text += fmt::format("{} {} {}\n", property.name, name_of(property.verdict), property.vacuous);
    for (const auto& timeline : property.timelines) {
      for (const auto& step : timeline.steps) text += fmt::format("  {} {}\n", step.time, step.id);
    }
  }
  return result.stats.exhaustive
             ? fmt::format("{}{} {}\n", text, fmt::join(result.limits_reached, ";"), result.never_fired.size())
             : text;
}

std::string all_of(const Result& result) {
  return fmt::format("{}{} {} {}", findings_in(result), result.stats.states, result.stats.transitions,
                     result.stats.depth);
}

Result run_check(const kr::core::Model& model, const Options& options, std::optional<std::uint64_t> most_states = {}) {
  kr::Budget budget({.states = most_states});
  return kr::check::check(model, options, budget);
}

void for_each_seed(std::uint32_t usually, const std::function<std::string(std::uint32_t)>& write,
                   const std::function<void(const kr::core::Model&, std::uint32_t)>& examine) {
  for (std::uint32_t seed = support::first_seed(); seed < support::first_seed() + support::model_count(usually);
       ++seed) {
    const std::string text = write(seed);
    INFO("KUBERACE_RANDOM_SEED=" << seed << " KUBERACE_RANDOM_MODELS=1\n" << text);
    examine(kr::compile::compile(kr::syntax::parse_program("random.kr", text)), seed);
  }
}

std::string any_model(std::uint32_t seed) {
  return plain::print(plain::generate(seed, seed % 2 == 0 ? plain::Family::Timed : plain::Family::Untimed).model);
}

// Workers that mostly keep to themselves, which is where orders can be left out and one step can end a wait.
std::string loosely_coupled(std::uint32_t seed) {
  std::mt19937 dice(seed);
  const auto one_of = [&](std::vector<std::string> choices) { return choices[dice() % choices.size()]; };
  std::string text = "symmetric W[3]\nvar x: 0..2\nvar y: bool\nvar at: [W]0..4\nvar own: [W]bool\nvar holder: W?\n";
  for (int step = 0; step < 7; ++step) {
    const int from = step % 5;
    const std::string actor = one_of({"controller", "controller", "controller", "environment"});
    const std::string guard = one_of({"true", "true", "true", "true", "true", "own[w]", "!y", "x < 2", "holder == none",
                                      "exists v: W { at[v] == 2 }"});
    const std::string timing = one_of({"", "", "", "", "", "", "after 2s", "within 1s"});
    const std::string effect = one_of({"", "", "", "own[w] = !own[w]", "own[w] = y", "y = !y", "x = (x + 1) % 3",
                                       "holder = w", "holder = none", "if x == 2 { limit \"cut\" }"});
    const unsigned to = step < 4 ? from + 1 : dice() % 5;
    text += fmt::format("{} a{}[w: W] {{ action go when at[w] == {} && {} {} {{ at[w] = {}\n{} }} }}\n", actor, step,
                        from, guard, timing, to, effect);
  }
  const auto condition = [&] {
    return one_of({"x == 2 && y", "x == 1 && holder == none", "count w: W { at[w] == 4 } > 1",
                   "exists w: W { at[w] == 3 && own[w] }", "y && forall w: W { at[w] == 0 }",
                   "exists w: W { holder == w && at[w] == 1 }", "x == 0 && old(x) == 1", "x == 2 && old(x) == 0"});
  };
  text += fmt::format("invariant first {{ !({}) }}\n", condition());
  text += fmt::format("invariant second {{ y implies !({}) }}\n", condition());
  const unsigned from = dice() % 4;
  return text + fmt::format(
                    "reachable third {{ x == 1 && y }}\noptional liveness moves {{ forall w: W {{ at[w] == {} leadsto "
                    "at[w] {} }} }}\n",
                    from, one_of({fmt::format("== {}", from + 1), fmt::format("!= {}", from), "== 4"}));
}

// States of four words, which have a table of their own kind.
std::string widened(std::uint32_t seed) {
  return loosely_coupled(seed) + R"(var wide: [0..2]0..1000000000000000000
environment filler { action fill(i: 0..2) when wide[i] == 0 && x == i { wide[i] = 1000000000000000000 } }
invariant whole { forall i: 0..2 { wide[i] != 7 || y } }
)";
}

// Threads that stand in for processes.
class Neighbour final : public kr::search::Peers {
 public:
  struct Street {
    std::barrier<> all_here;
    std::vector<std::vector<Parcel>> sent;
  };
  Neighbour(size_t rank, Street& street) : Peers(rank, street.sent.size()), street_(street) {}

 protected:
  std::vector<Parcel> transport(std::vector<Parcel> parcels) override {
    street_.sent[rank()] = parcels;
    street_.all_here.arrive_and_wait();
    for (size_t other = 0; other < size(); ++other) parcels[other] = street_.sent[other][rank()];
    street_.all_here.arrive_and_wait();
    return parcels;
  }

 private:
  Street& street_;
};

using Level = std::set<kr::core::State>;

// Of all the actions, one state at a time. Adds them to `seen`.
Level next_level(const kr::core::Model& model, const Level& level, Level& seen, std::uint64_t& transitions) {
  Level next;
  for (const kr::core::State& state : level) {
    const kr::core::Evaluator value_of = evaluator(model.pool, state);
    for (const kr::core::Action& action : model.actions) {
      if (value_of(action.fires) == 0) continue;
      ++transitions;
      kr::core::State after = state;
      for (const auto& [slot, value] : action.updates) after[slot] = value_of(value);
      if (seen.insert(after).second) next.insert(after);
    }
  }
  return next;
}

Level last_level(const kr::search::Space& space) {
  Level level;
  for (const auto& [states, count] : space.level(space.depth())) {
    for (size_t i = 0; i < count; ++i) level.insert(space.problem().layout.unpack(states + i * space.words()));
  }
  return level;
}

// How many steps from the space's states are skipped after the last action, so that the test is known to meet some.
std::uint64_t detours_in(kr::search::Space& space) {
  if (space.problem().model.actions.empty()) return 0;
  const kr::search::Detours detours(space.problem(), space.budget());
  const std::array arrival{static_cast<kr::search::Arrival>(space.problem().model.actions.size() - 1)};
  std::uint64_t skipped = 0;
  for (const auto& [states, count] : space.all_levels()) {
    for (size_t i = 0; i < count; ++i) detours.expand(space.stepper(), states + i * space.words(), arrival, skipped);
  }
  return skipped;
}

}  // namespace

TEST_CASE("Skipping detours leaves every level, and the count of transitions, as they were", "[large][random]") {
  std::uint64_t skipped = 0;
  for_each_seed(12, GENERATE(any_model, loosely_coupled, widened),
                [&](const kr::core::Model& model, std::uint32_t seed) {
                  const kr::search::Problem problem(model, {});
                  kr::Budget budget;
                  kr::search::Backends backends(problem, kr::search::Backend::Interpreter, budget);
                  kr::search::Space space(problem, backends, {std::vector<bool>(model.actions.size())},
                                          {.threads = static_cast<int>(1 + seed % 3), .symmetry = false}, budget);
                  Level seen(model.initial.begin(), model.initial.end());
                  std::uint64_t transitions = 0;
                  for (Level level = seen; !level.empty() && seen.size() < 1500;) {
                    REQUIRE(last_level(space) == level);
                    level = next_level(model, level, seen, transitions);
                    REQUIRE(space.advance() == !level.empty());
                    REQUIRE(space.transitions() == transitions);
                  }
                  if (kr::search::Detours::pays(problem, space.states())) skipped += detours_in(space);
                });
  CHECK((skipped > 100 || support::model_count(12) < 12));
}

TEST_CASE("Leaving out orders changes no verdict and no trace", "[large][random]") {
  int reduced = 0;
  for_each_seed(150, loosely_coupled, [&](const kr::core::Model& model, std::uint32_t seed) {
    Options options{.search = {.threads = 1, .symmetry = seed % 3 != 0}, .shortcuts_from = 0};
    const Result found = run_check(model, options);
    options.partial_order = false;
    CHECK(findings_in(found) == findings_in(run_check(model, options)));
    reduced += found.stats.partial_order ? 1 : 0;
  });
  CHECK((reduced > 5 || support::model_count(150) < 150));
}

TEST_CASE("The rule of one helpful step agrees with the search for loops", "[large][random]") {
  int held = 0;
  for_each_seed(100, loosely_coupled, [&](const kr::core::Model& model, std::uint32_t seed) {
    Options options{.properties = {"moves"}, .search = {.threads = 1, .symmetry = seed % 3 != 0}, .shortcuts_from = 0};
    const Result found = run_check(model, options);
    options.shortcuts_from = UINT64_MAX;
    CHECK(findings_in(found) == findings_in(run_check(model, options)));
    held += found.verdict() == kr::check::Verdict::Holds ? 1 : 0;
  });
  CHECK((held > 5 || support::model_count(100) < 100));
}

TEST_CASE("Three peers find what one process does", "[large][random]") {
  for_each_seed(
      10, GENERATE(any_model, loosely_coupled, widened), [](const kr::core::Model& model, std::uint32_t seed) {
        const Options options{
            .reduce = seed % 4 != 0, .search = {.threads = 1, .symmetry = seed % 3 != 0}, .shortcuts_from = 0};
        Neighbour::Street street{std::barrier(3), std::vector<std::vector<Parcel>>(3)};
        std::vector<std::future<Result>> results;
        for (size_t rank = 0; rank < 3; ++rank) {
          results.push_back(std::async(std::launch::async, [&, rank] {
            Neighbour neighbour(rank, street);
            Options shared = options;
            shared.search.peers = &neighbour;
            return run_check(model, shared);
          }));
        }
        const std::string alone = all_of(run_check(model, options));
        for (std::future<Result>& result : results) CHECK(all_of(result.get()) == alone);
      });
}

TEST_CASE("To look for loops in the first states of a graph changes no verdict", "[large][random]") {
  int violated = 0;
  for_each_seed(60, loosely_coupled, [&](const kr::core::Model& model, std::uint32_t seed) {
    Options options{.properties = {"moves"}, .search = {.threads = 1, .symmetry = seed % 3 != 0}};
    const Result whole = run_check(model, options);
    options.first_glimpse = 4 + seed % 40;
    const Result glimpsed = run_check(model, options);
    CHECK(glimpsed.verdict() == whole.verdict());
    violated += whole.verdict() == kr::check::Verdict::Violated ? 1 : 0;
  });
  CHECK((violated > 0 || support::model_count(60) < 60));
}

TEST_CASE("A check that is stopped again and again resumes to the same result", "[large][random]") {
  for_each_seed(8, GENERATE(any_model, loosely_coupled, widened), [](const kr::core::Model& model, std::uint32_t seed) {
    Options options{.reduce = seed % 4 != 0, .search = {.threads = 1, .symmetry = seed % 3 != 0}, .shortcuts_from = 0};
    const Result whole = run_check(model, options);
    const support::Folder folder;
    Result resumed;
    for (const std::uint64_t most : {whole.stats.states / 3, whole.stats.states * 2 / 3, UINT64_MAX / 2}) {
      kr::search::Checkpoint checkpoint(folder.path());
      options.search.checkpoint = &checkpoint;
      resumed = run_check(model, options, most);
      checkpoint.close();
    }
    CHECK(all_of(resumed) == all_of(whole));
  });
}
