// The engine, in every mode, against the plain checker on random models.
// KUBERACE_RANDOM_MODELS says how many of each family to try, and KUBERACE_RANDOM_SEED where to begin.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <cstdlib>
#include <map>
#include <string>
#include <utility>

#include "check/check.hpp"
#include "compile/compile.hpp"
#include "plain/checker.hpp"
#include "plain/classes.hpp"
#include "plain/generator.hpp"
#include "plain/printer.hpp"
#include "syntax/program.hpp"

namespace plain {
namespace {

using kr::check::Options;
using kr::check::PropertyResult;
using kr::check::Result;
using kr::search::Backend;

constexpr std::uint32_t kDefaultModels = 32;
constexpr std::uint32_t kModelsForEachNativeOne = 15;

std::uint32_t setting(const char* variable, std::uint32_t otherwise) {
  const char* text = std::getenv(variable);
  return text == nullptr ? otherwise : static_cast<std::uint32_t>(std::stoul(text));
}

std::vector<Options> modes(bool with_native) {
  std::vector<Options> all;
  for (const bool reduce : {false, true}) {
    for (const bool symmetry : {false, true}) {
      for (const int threads : {1, 2, 7}) all.push_back({{}, reduce, {threads, symmetry, Backend::Interpreter}});
      if (with_native) all.push_back({{}, reduce, {2, symmetry, Backend::Native}});
    }
  }
  return all;
}

std::string describe(const Options& mode) {
  return fmt::format("--threads {} --symmetry {} --reduce {} --backend {}", mode.search.threads,
                     mode.search.symmetry ? "on" : "off", mode.reduce ? "on" : "off",
                     mode.search.backend == Backend::Native ? "native" : "interpreter");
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
  return text;
}

std::string all_timelines(const Result& result) {
  std::string text = result.error ? "error:\n" + listing(result.error->timeline) : "";
  for (const PropertyResult& property : result.properties) {
    for (const kr::trace::Timeline& timeline : property.timelines) text += property.name + ":\n" + listing(timeline);
  }
  return text;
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
    if (!findings_.error || findings_.some_invariant_holds) REQUIRE(result.error.has_value() == findings_.error);
    if (result.error) return;

    REQUIRE(result.properties.size() == model_.properties.size());
    for (std::size_t i = 0; i < model_.properties.size(); ++i) {
      compare_property(mode, model_.properties[i], findings_.answers[i], result.properties[i]);
    }
    compare_extent(mode, result);
    const auto first = timelines_.try_emplace({mode.reduce, mode.search.symmetry}, all_timelines(result)).first;
    REQUIRE(all_timelines(result) == first->second);
  }

 private:
  void compare_property(const Options& mode, const Property& property, const Answer& answer,
                        const PropertyResult& found) const {
    INFO("property " << property.name);
    REQUIRE(found.name == property.name);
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
  std::map<std::pair<bool, bool>, std::string> timelines_;  // By reduction and symmetry, the first that were seen.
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
  kr::Budget budget;
  Result result;
  // Catch drops the seed and the model from its report if an exception leaves their scope.
  REQUIRE_NOTHROW(result = kr::check::check(model, mode, budget));
  return result;
}

// Each seed is a run of its own, so one failure does not hide the other seeds.
void compare_one_seed(Family family) {
  const std::uint32_t first = setting("KUBERACE_RANDOM_SEED", 1);
  const std::uint32_t count = setting("KUBERACE_RANDOM_MODELS", kDefaultModels);
  const std::uint32_t seed = GENERATE_COPY(Catch::Generators::range(first, first + count));
  const Specimen specimen = generate(seed, family);
  const std::string text = print(specimen.model);
  INFO("KUBERACE_RANDOM_SEED=" << seed << " KUBERACE_RANDOM_MODELS=1\n" << text);
  const kr::core::Model model = compiled(text);
  Contest comparison(specimen, family);
  for (const Options& mode : modes(seed % kModelsForEachNativeOne == 0)) {
    INFO(describe(mode));
    comparison.compare(mode, checked(model, mode));
  }
}

TEST_CASE("random untimed models get the plain checker's answers", "[random][untimed]") {
  compare_one_seed(Family::Untimed);
}

TEST_CASE("random timed models get the plain checker's answers", "[random][timed]") { compare_one_seed(Family::Timed); }

}  // namespace
}  // namespace plain
