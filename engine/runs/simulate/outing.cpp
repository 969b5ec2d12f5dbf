#include "runs/simulate/outing.hpp"

#include <fmt/core.h>

#include <list>

#include "runs/replay/obstacle.hpp"
#include "runs/simulate/lookout.hpp"

namespace kr::simulate {
namespace {

using Outcome = walk::Walker::Outcome;

// Time that is stopped by a cut step is a limit reached, and no error.
std::optional<check::ModelError> timelock(walk::Walker& walker) {
  evaluate::Stepper& stepper = walker.stepper;
  const size_t here = walker.size();
  if (!walker.has_deadline(here)) return {};
  for (int family = 0; family < std::ssize(stepper.families()); ++family) {
    const auto is_left_out = [&](Instance step, std::span<const core::Int>) { return !walker.is_in_scope(step); };
    if (!stepper.families()[family].timed && !stepper.each_enabled(family, is_left_out)) return {};
  }
  std::optional<Instance> due;
  for (const walk::Walker::Clock& clock : walker.clocks()) {
    const Outcome outcome = walker.take(clock.instance);
    walker.back_to(here);
    if (outcome != Outcome::Late || walker.timing().has_guessed()) return {};
    if (stepper.wait(clock.instance).after > clock.within) due = clock.instance;
  }
  if (!due) return {};
  const core::Action action = stepper.label(*due);
  const auto [after, within] = stepper.wait(*due);
  check::ModelError error{{"time-stops",
                           fmt::format("time can never pass again: {} is due within {} but not allowed before {}",
                                       action.id, format_duration(within), format_duration(after)),
                           action.span},
                          replay::tell(walker)};
  error.timeline.outcome = "Time stops in the state that this reaches.";
  return error;
}

}  // namespace

Guide Specimen::guide() const {
  return {initial, [this, next = size_t{0}]() mutable {
            return next < steps.size() ? std::optional(steps[next++]) : std::nullopt;
          }};
}

Outing go_out(walk::Walker& walker, const Guide& guide, const std::vector<walk::Question>& questions, Budget& budget,
              const std::function<void()>& visit) {
  Outing outing;
  try {
    walker.start(guide.initial);
    std::list<Lookout> lookouts;
    for (const walk::Question& question : questions) lookouts.emplace_back(walker, question);
    const auto look = [&] {
      std::ranges::for_each(lookouts, &Lookout::look);
      if (visit) visit();
    };
    look();
    for (std::optional<Instance> step = guide.next(); step; step = guide.next()) {
      budget.check();
      const Outcome outcome = walker.take(*step);
      if (outcome == Outcome::Taken) look();
      if (outcome != Outcome::Halted) continue;
      const evaluate::Ending& ending = walker.halt().ending;
      if (ending.kind == evaluate::Ending::Kind::Failed) return {{}, replay::error_of_step(walker, *step), step, {}};
      outing.limits.insert(ending.message);
    }
    if (auto error = timelock(walker)) return {{}, std::move(error), {}, {}};
    for (Lookout& lookout : lookouts) std::ranges::move(lookout.conclude(), std::back_inserter(outing.findings));
  } catch (const InputError& error) {
    return {{}, replay::error_in_state(walker, error), {}, {}};
  }
  return outing;
}

}  // namespace kr::simulate
