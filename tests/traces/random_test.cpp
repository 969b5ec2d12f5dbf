// Replay, random runs and the prompt's reuse of states, each against a fresh search, on random models.
#include <catch2/catch.hpp>

#include "check/check.hpp"
#include "language/syntax/program.hpp"
#include "plain/printer.hpp"
#include "plain/temporal_generator.hpp"
#include "runs/explore/memory.hpp"
#include "runs/replay/replay.hpp"
#include "runs/simulate/simulate.hpp"
#include "support/seeds.hpp"

namespace {

using kr::check::PropertyResult;
using kr::check::Result;
using kr::check::Verdict;
using kr::core::PropertyKind;

// `examine` is given a model that has no error, with its verdicts, and counts the cases that it could compare.
void on_random_models(bool temporal,
                      const std::function<int(kr::replay::Arena&, const Result&, kr::Budget&)>& examine) {
  const std::uint32_t count = support::model_count(12);
  int compared = 0;
  for (std::uint32_t seed = support::first_seed(); seed < support::first_seed() + count; ++seed) {
    const plain::Family family = seed % 2 == 0 ? plain::Family::Timed : plain::Family::Untimed;
    const std::string text = plain::print((temporal ? plain::generate_temporal : plain::generate)(seed, family).model);
    INFO("KUBERACE_RANDOM_SEED=" << seed << " KUBERACE_RANDOM_MODELS=1\n" << text);
    const kr::syntax::Program program = kr::syntax::parse_program("random.kr", text);
    kr::Budget budget;
    kr::replay::Arena arena({program}, budget);
    const kr::core::Model& model = *arena.compiled();
    // With coverage the search does not end early, and so meets any error.
    if (kr::check::check(model, {.search = {.threads = 1}, .coverage = true}, budget).error) continue;
    compared += examine(arena, kr::check::check(model, {.search = {.threads = 1}}, budget), budget);
  }
  CHECK((compared > 0 || count < 8));
}

int replay_each(kr::replay::Arena& arena, const Result& checked, kr::Budget& budget) {
  using Outcome = kr::replay::Replay::Outcome;
  int replayed = 0;
  for (const PropertyResult& source : checked.properties) {
    if (source.timelines.empty()) continue;
    for (const PropertyResult& target : checked.properties) {
      INFO("the trace of " << source.name << ", held to " << target.name);
      const kr::replay::Script script = kr::replay::script_of(arena.stepper(), source.timelines[0]);
      const Outcome outcome = kr::replay::replay(arena, {script, target.name}, budget).outcome;
      const bool is_found =
          target.verdict == (target.kind == PropertyKind::Reachable ? Verdict::Holds : Verdict::Violated);
      if (&source == &target || (!is_found && checked.limits_reached.empty()))
        CHECK((outcome >= Outcome::Reaches) == is_found);
      ++replayed;
    }
  }
  return replayed;
}

int simulate_each(kr::replay::Arena& arena, const Result& checked, kr::Budget& budget) {
  const Result sampled = kr::simulate::simulate(arena, {}, {.runs = 30, .steps = 40}, budget);
  REQUIRE(!sampled.error);
  int decided = 0;
  for (size_t index = 0; index < sampled.properties.size(); ++index) {
    const PropertyResult& found = sampled.properties[index];
    INFO(found.name);
    if (found.verdict == Verdict::Inconclusive) continue;
    CHECK(found.verdict == checked.properties.at(index).verdict);
    CHECK((found.verdict == Verdict::Holds) == (found.kind == PropertyKind::Reachable));
    ++decided;
  }
  return decided;
}

// Each property is asked about after each other, so that its search may have left out what this one needs.
int recall_each(kr::replay::Arena& arena, const Result& checked, kr::Budget& budget) {
  const kr::check::Options options{.search = {.threads = 1}};
  const kr::core::Model& model = *arena.compiled();
  int recalled = 0;
  for (const PropertyResult& asked : checked.properties) {
    const PropertyResult alone =
        kr::explore::Memory(options).decide(model, {asked.name}, budget).result.properties.at(0);
    for (const PropertyResult& earlier : checked.properties) {
      INFO(asked.name << " after " << earlier.name);
      kr::explore::Memory memory(options);
      memory.decide(model, {earlier.name}, budget);
      const kr::explore::Answer answer = memory.decide(model, {asked.name}, budget);
      const PropertyResult& found = answer.result.properties.at(0);
      CHECK(found.verdict == alone.verdict);
      CHECK(found.vacuous == alone.vacuous);
      REQUIRE(found.timelines.size() == alone.timelines.size());
      if (!found.timelines.empty()) CHECK(found.timelines[0].steps.size() == alone.timelines[0].steps.size());
      recalled += answer.recalled ? 1 : 0;
    }
  }
  return recalled;
}

}  // namespace

TEST_CASE("Slow: a trace shows its own violation again, and never one that a search rules out", "[traces][random]") {
  on_random_models(GENERATE(false, true), replay_each);
}

TEST_CASE("Slow: random runs never contradict a search", "[traces][random]") {
  on_random_models(GENERATE(false, true), simulate_each);
}

TEST_CASE("Slow: an answer from explored states is the one that a new search gives", "[explore][random]") {
  on_random_models(false, recall_each);
}
