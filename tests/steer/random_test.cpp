// Steered runs of random models, held against the exact search and against Z3.
#include <catch2/catch.hpp>

#include "check/check.hpp"
#include "check/decision.hpp"
#include "check/trace/narrate.hpp"
#include "language/compile/compile.hpp"
#include "language/syntax/program.hpp"
#include "plain/printer.hpp"
#include "plain/temporal_generator.hpp"
#include "runs/replay/replay.hpp"
#include "runs/steer/steer.hpp"
#include "steer/scripts.hpp"
#include "support/seeds.hpp"

namespace steer_test {
namespace {

using kr::check::Verdict;

struct Tally {
  int shown = 0;  // By the search.
  int found_by_script = 0;
  int found_unaided = 0;
};

// Z3 takes the same steps in the compiled model, and must come to the same end at the same times.
void require_real(kr::replay::Arena& arena, const kr::core::Property& property, const kr::trace::Timeline& timeline) {
  kr::Budget budget;
  const kr::replay::Replay replayed =
      kr::replay::replay(arena, {kr::replay::script_of(arena.stepper(), timeline), property.name}, budget);
  std::string ids;
  for (const kr::trace::Step& step : timeline.steps) ids += step.id + " ";
  INFO(ids << "looping from " << timeline.loop_start.value_or(SIZE_MAX));
  REQUIRE(replayed.outcome >= kr::replay::Replay::Outcome::Reaches);
  REQUIRE(replayed.certified);
  const kr::core::Model& model = *arena.compiled();
  kr::core::Run run{.initial = static_cast<int>(kr::replay::starts_of(arena.stepper(), timeline).at(0))};
  for (const kr::trace::Step& step : timeline.steps)
    run.actions.push_back(
        static_cast<int>(std::ranges::find(model.actions, step.id, &kr::core::Action::id) - model.actions.begin()));
  std::vector<int> every_clock;
  for (int action = 0; action < std::ssize(model.actions); ++action) {
    if (model.timed(model.actions[action])) every_clock.push_back(action);
  }
  kr::smt::Solver solver(model, budget);
  const std::optional<kr::core::Run> timed = kr::check::realize(solver, model, run, every_clock);
  REQUIRE(timed);
  if (property.claim != kr::core::Claim::Safety) return;
  const kr::trace::Timeline expected = kr::trace::narrate(model, timed.value());
  for (size_t i = 0; i < timeline.steps.size(); ++i) {
    CHECK(timeline.steps[i].time == expected.steps[i].time);
    CHECK(timeline.steps[i].changes.size() == expected.steps[i].changes.size());
  }
}

void steer_each(const std::string& text, Tally& tally) {
  const kr::syntax::Program program = kr::syntax::parse_program("random.kr", text);
  const kr::core::Model model = kr::compile::compile(program);
  kr::Budget budget;
  if (kr::check::check(model, {.search = {.threads = 1}, .coverage = true}, budget).error) return;
  const kr::Inputs inputs;
  kr::evaluate::World world(program, {}, inputs, budget);
  kr::replay::Arena arena({program}, budget);
  for (const kr::check::PropertyResult& checked :
       kr::check::check(model, {.search = {.threads = 1}}, budget).properties) {
    INFO(checked.name);
    const auto& property = *std::ranges::find(model.properties, checked.name, &kr::core::Property::name);
    const bool is_shown =
        checked.verdict == (checked.kind == kr::core::PropertyKind::Reachable ? Verdict::Holds : Verdict::Violated);
    const std::optional<kr::trace::Timeline> unaided = kr::steer::steer(world, {.property = checked.name}, budget);
    if (unaided) require_real(arena, property, *unaided);
    CHECK((is_shown || !unaided || checked.verdict == Verdict::Inconclusive));
    if (!is_shown) continue;
    const auto scripted = kr::steer::steer(world, aim_along(model, checked.name, checked.timelines.at(0)), budget);
    if (scripted) require_real(arena, property, *scripted);
    ++tally.shown;
    tally.found_by_script += scripted ? 1 : 0;
    tally.found_unaided += unaided ? 1 : 0;
  }
}

}  // namespace

TEST_CASE("steer: on random models, every run is real, and a script is enough to find one") {
  Tally tally;
  for (std::uint32_t seed = support::first_seed(); seed < support::first_seed() + support::model_count(12); ++seed) {
    const plain::Family family = seed % 2 == 0 ? plain::Family::Timed : plain::Family::Untimed;
    const std::string text =
        plain::print((seed % 4 < 2 ? plain::generate_temporal : plain::generate)(seed, family).model);
    INFO("KUBERACE_RANDOM_SEED=" << seed << " KUBERACE_RANDOM_MODELS=1\n" << text);
    steer_each(text, tally);
  }
  INFO("of " << tally.shown);
  CHECK(tally.found_by_script * 5 >= tally.shown * 4);
  CHECK(tally.found_unaided * 2 >= tally.shown);
}

}  // namespace steer_test
