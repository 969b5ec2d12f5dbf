// The engine, in every mode, against the plain checker on random models.
// KUBERACE_RANDOM_MODELS says how many of each family to try, and KUBERACE_RANDOM_SEED where to begin.
// A check that takes more than KUBERACE_RANDOM_SECONDS fails.
#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cstdlib>
#include <map>
#include <string>
#include <tuple>
#include <utility>

#include "check/check.hpp"
#include "language/compile/compile.hpp"
#include "language/syntax/program.hpp"
#include "plain/checker.hpp"
#include "plain/classes.hpp"
#include "plain/generator.hpp"
#include "plain/printer.hpp"
#include "plain/replay.hpp"
#include "plain/samples.hpp"
#include "plain/temporal_generator.hpp"
#include "support/seeds.hpp"

namespace plain {
namespace {

using kr::check::Options;
using kr::check::PropertyResult;
using kr::check::Result;
using kr::search::Backend;

constexpr std::uint32_t kDefaultModels = 32;
constexpr std::uint32_t kDefaultTemporalModels = 18;
constexpr std::uint32_t kDefaultSeconds = 60;
constexpr std::uint32_t kModelsForEachNativeOne = 15;

Options mode_with(bool reduce, const kr::search::Options& search) {
  Options mode;
  mode.reduce = reduce;
  mode.search = search;
  // Small as the models are, every shortcut is tried on 2 threads or more.
  if (search.threads > 1) mode.shortcuts_from = 0;
  return mode;
}

std::vector<Options> modes(const Model& model, bool with_native) {
  std::vector<Options> all;
  for (const bool reduce : {false, true}) {
    for (const bool symmetry : {false, true}) {
      for (const int threads : {1, 2, 7}) all.push_back(mode_with(reduce, {threads, symmetry, Backend::Interpreter}));
      if (with_native) all.push_back(mode_with(reduce, {2, symmetry, Backend::Native}));
    }
    all.emplace_back(mode_with(reduce, {1, reduce, Backend::Interpreter})).coverage = true;
  }
  // On its own, a property leaves more to reduce, and gets no clocks that were added for another.
  for (const Property& property : model.properties) {
    if (!is_temporal(property.claim)) continue;
    all.emplace_back(mode_with(true, {1, true, Backend::Interpreter})).properties = {property.name};
  }
  return all;
}

std::string describe(const Options& mode) {
  return fmt::format("--threads {} --symmetry {} --reduce {} --backend {}{}{}", mode.search.threads,
                     mode.search.symmetry ? "on" : "off", mode.reduce ? "on" : "off",
                     mode.search.backend == Backend::Native ? "native" : "interpreter",
                     mode.coverage ? " --coverage" : "",
                     mode.properties.empty() ? "" : " --property " + mode.properties.front());
}

kr::check::Verdict in_engine_terms(Verdict verdict) {
  if (verdict == Verdict::Inconclusive) return kr::check::Verdict::Inconclusive;
  return verdict == Verdict::Holds ? kr::check::Verdict::Holds : kr::check::Verdict::Violated;
}

Run run_of(const kr::trace::Timeline& timeline) {
  Run run;
  for (const kr::trace::Step& step : timeline.steps) run.push_back({step.id, step.time});
  return run;
}

std::string listing(const kr::trace::Timeline& timeline) {
  std::string text;
  for (const kr::trace::Step& step : timeline.steps) text += fmt::format("  +{}ms {}\n", step.time, step.id);
  if (timeline.loop_start) text += fmt::format("  the loop starts after {} steps\n", *timeline.loop_start);
  return text;
}

std::string all_timelines(const Result& result) {
  std::string text = result.error ? "error:\n" + listing(result.error->timeline) : "";
  for (const PropertyResult& property : result.properties) {
    for (const kr::trace::Timeline& timeline : property.timelines) text += property.name + ":\n" + listing(timeline);
  }
  return text;
}

kr::core::Int in_engine_units(Claim claim, Number worst_case) {
  if (worst_case == kForever) return kr::kUnbounded;
  return claim == Claim::Deadline ? worst_case * kMillisPerTick : worst_case;
}

class Contest {
 public:
  Contest(const Specimen& specimen, Family family)
      : model_(specimen.model),
        graph_(specimen.graph),
        findings_(check(model_, graph_)),
        timed_(family == Family::Timed),
        classes_(timed_ ? Classes{} : count_classes(model_, graph_)) {}

  void compare(const Options& mode, const Result& result) {
    INFO("the engine's timelines:\n" << all_timelines(result));
    INFO("the engine's error: " << (result.error ? kr::render(result.error->diagnostic) : "none"));
    REQUIRE(result.stopped.empty());
    if (mode.search.backend == Backend::Native && result.stats.exhaustive) REQUIRE(result.stats.backend == "native");
    // With no invariant left to hold, the search may end before it meets the error.
    const bool must_meet_it = findings_.some_invariant_holds || findings_.some_temporal;
    if (!findings_.error || must_meet_it) REQUIRE(result.error.has_value() == findings_.error);
    if (result.error) return;

    REQUIRE(result.properties.size() == (mode.properties.empty() ? model_.properties.size() : 1));
    auto found = result.properties.begin();
    for (std::size_t i = 0; i < model_.properties.size(); ++i) {
      const Property& property = model_.properties[i];
      if (!mode.properties.empty() && mode.properties.front() != property.name) continue;
      INFO("property " << property.name);
      REQUIRE(found->name == property.name);
      if (is_temporal(property.claim)) {
        compare_temporal(mode, property, findings_.answers[i], *found++);
      } else {
        compare_property(mode, property, findings_.answers[i], *found++);
      }
    }
    if (!findings_.error) compare_coverage(mode, result.never_fired);
    if (!mode.properties.empty()) return;
    compare_extent(mode, result);
    const auto first =
        timelines_.try_emplace({mode.reduce, mode.search.symmetry, mode.coverage}, all_timelines(result)).first;
    REQUIRE(all_timelines(result) == first->second);
  }

 private:
  void compare_temporal(const Options& mode, const Property& property, const Answer& answer,
                        const PropertyResult& found) {
    const bool violated = answer.verdict == Verdict::Violated;
    if (!violated && graph_.limit_reached && found.verdict == kr::check::Verdict::Inconclusive) return;
    REQUIRE(std::string(name_of(found.verdict)) == name_of(in_engine_terms(answer.verdict)));
    REQUIRE(found.vacuous == answer.vacuous);
    REQUIRE(found.worst_case.has_value() == answer.worst_case.has_value());
    if (violated) REQUIRE_FALSE(found.timelines.empty());
    if (answer.worst_case) {
      REQUIRE(found.worst_case.value_or(-1) == in_engine_units(property.claim, *answer.worst_case));
      if (!mode.reduce && !found.timelines.empty())
        compare_worst_run(property, *answer.worst_case, found.timelines.front());
    } else if (answer.length) {
      compare_lasso(mode, property, *answer.length, found.timelines.front());
    } else {
      REQUIRE(found.timelines.empty());
    }
  }

  void compare_lasso(const Options& mode, const Property& property, std::size_t shortest,
                     const kr::trace::Timeline& timeline) {
    REQUIRE(timeline.loop_start.has_value());
    const std::size_t stem = timeline.loop_start.value_or(0);
    if (!mode.reduce) REQUIRE_THAT(flaw_in_lasso(run_of(timeline), stem, model_, graph_, property), Catch::Equals(""));
    // Reduction omits the steps that fairness would force on the parts left out.
    if (!timed_) REQUIRE((mode.reduce ? std::max(stem, shortest) : stem) == shortest);
    // Coverage and the choice of properties decide what those parts are.
    if (mode.reduce && (mode.coverage || !mode.properties.empty())) return;
    REQUIRE(stem == stems_.try_emplace({property.name, mode.reduce}, stem).first->second);
  }

  void compare_worst_run(const Property& property, Number worst_case, const kr::trace::Timeline& timeline) const {
    const Run run = run_of(timeline);
    REQUIRE_THAT(flaw_in(run, model_), Catch::Equals(""));
    const Graph timings = timings_of(run, timeline.loop_start.value_or(run.size()), graph_);
    REQUIRE(decide(model_, timings, property).worst_case.value_or(-1) == worst_case);
  }

  void compare_coverage(const Options& mode, const std::vector<std::string>& found) const {
    const std::vector<std::string> idle = never_fired(graph_);
    if (mode.coverage) {
      REQUIRE(found == idle);
    } else {
      REQUIRE_THAT(idle, Catch::Contains(found));
    }
  }

  void compare_property(const Options& mode, const Property& property, const Answer& answer,
                        const PropertyResult& found) const {
    if (!answer.length && graph_.limit_stops_time && found.verdict == kr::check::Verdict::Inconclusive) return;
    REQUIRE(std::string(name_of(found.verdict)) == name_of(in_engine_terms(answer.verdict)));
    REQUIRE(found.vacuous == answer.vacuous);
    if (property.claim == Claim::Invariant) REQUIRE(found.certified);
    REQUIRE(found.timelines.empty() == !answer.length);
    if (answer.length) compare_run(mode, property, *answer.length, run_of(found.timelines.front()));
  }

  void compare_run(const Options& mode, const Property& property, std::size_t shortest, const Run& run) const {
    if (mode.reduce && timed_) {
      // Steps that time would force on the parts left out are omitted.
      REQUIRE(run.size() <= shortest);
      return;
    }
    REQUIRE(run.size() == shortest);
    if (!mode.reduce) REQUIRE_THAT(flaw_in(run, model_, property), Catch::Equals(""));
  }

  void compare_extent(const Options& mode, const Result& result) const {
    const kr::check::Stats& stats = result.stats;
    const bool limit_reported = !result.limits_reached.empty();
    if (findings_.some_invariant_holds) REQUIRE(stats.exhaustive);
    if (stats.exhaustive || limit_reported) REQUIRE(limit_reported == graph_.limit_reached);
    if (!stats.exhaustive || timed_ || mode.reduce) return;
    REQUIRE(stats.states == (mode.search.symmetry ? classes_.states : graph_.nodes.size()));
    REQUIRE(stats.transitions == (mode.search.symmetry ? classes_.transitions : graph_.transitions));
    REQUIRE(static_cast<std::size_t>(stats.depth) == graph_.depth);
  }

  const Model& model_;
  const Graph& graph_;
  Findings findings_;
  bool timed_;
  Classes classes_;
  // The first that were seen.
  std::map<std::tuple<bool, bool, bool>, std::string> timelines_;  // By reduction, symmetry and coverage.
  std::map<std::pair<std::string, bool>, std::size_t> stems_;      // By property and reduction.
};

kr::core::Model compiled(const std::string& text) {
  try {
    return kr::compile::compile(kr::syntax::parse_program("random.kr", text));
  } catch (const kr::InputError& error) {
    FAIL(kr::render(error.diagnostic()));
    throw;
  }
}

Result checked(const kr::core::Model& model, const Options& mode) {
  kr::Budget::Limits limits;
  limits.time = support::from_environment("KUBERACE_RANDOM_SECONDS", kDefaultSeconds) * kMillisPerTick;
  kr::Budget budget(limits);
  Result result;
  // Catch drops the seed and the model from its report if an exception leaves their scope.
  REQUIRE_NOTHROW(result = kr::check::check(model, mode, budget));
  return result;
}

void compare_in_every_mode(const Specimen& specimen, Family family, bool with_native) {
  const std::string text = print(specimen.model);
  INFO(text);
  const kr::core::Model model = compiled(text);
  Contest comparison(specimen, family);
  for (const Options& mode : modes(specimen.model, with_native)) {
    INFO(describe(mode));
    comparison.compare(mode, checked(model, mode));
  }
}

// Each seed is a run of its own, so one failure does not hide the other seeds.
void compare_one_seed(Specimen (&draw)(std::uint32_t, Family), Family family, std::uint32_t default_count) {
  const std::uint32_t first = support::first_seed();
  const std::uint32_t count = support::model_count(default_count);
  const std::uint32_t seed = GENERATE_COPY(Catch::Generators::range(first, first + count));
  INFO("KUBERACE_RANDOM_SEED=" << seed << " KUBERACE_RANDOM_MODELS=1");
  compare_in_every_mode(draw(seed, family), family, seed % kModelsForEachNativeOne == 0);
}

TEST_CASE("random untimed models get the plain checker's answers", "[random][untimed]") {
  compare_one_seed(generate, Family::Untimed, kDefaultModels);
}

TEST_CASE("random timed models get the plain checker's answers", "[random][timed]") {
  compare_one_seed(generate, Family::Timed, kDefaultModels);
}

TEST_CASE("random untimed temporal properties get the plain checker's answers", "[random][untimed][temporal]") {
  compare_one_seed(generate_temporal, Family::Untimed, kDefaultTemporalModels);
}

TEST_CASE("random timed temporal properties get the plain checker's answers", "[random][timed][temporal]") {
  compare_one_seed(generate_temporal, Family::Timed, kDefaultTemporalModels);
}

// Up to renaming there are two states, free and held, and the one loop through them seems to serve every worker.
TEST_CASE("symmetry does not hide a worker that starves", "[plain]") {
  const bool strong = GENERATE(false, true);
  CAPTURE(strong);
  const Model lock = shared_lock(strong);
  const kr::core::Model model = compiled(print(lock));
  for (const bool symmetry : {false, true}) {
    CAPTURE(symmetry);
    const Result result = checked(model, mode_with(false, {1, symmetry, Backend::Interpreter}));
    CHECK(result.properties.at(0).verdict == (strong ? kr::check::Verdict::Holds : kr::check::Verdict::Violated));
    CHECK(result.properties.at(1).verdict == kr::check::Verdict::Holds);
  }
  compare_in_every_mode({lock, explore(lock, 3).value(), {}}, Family::Untimed, false);
}

}  // namespace
}  // namespace plain
