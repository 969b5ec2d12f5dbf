#include "runs/replay/obstacle.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "check/trace/narrate.hpp"
#include "runs/walk/narrate.hpp"

namespace kr::replay {
namespace {

using evaluate::Family;

constexpr const char* kErrorInState = "The error is in the state that this reaches.";

std::string why_late(const walk::Walker& walker) {
  std::vector<std::string> waits;
  std::vector<std::string> deadlines;
  for (const walk::Timing::Bound& bound : walker.timing().conflict()) {
    const std::string id = walker.stepper.label(walker.clocked(bound.action)).id;
    (bound.is_deadline ? deadlines : waits)
        .push_back(fmt::format("{} {} {}", id, bound.is_deadline ? "is due within" : "must wait",
                               format_duration(bound.length)));
  }
  return fmt::format("time rules it out: {}, but {}", abridged(waits), abridged(deadlines));
}

}  // namespace

Station station_of(evaluate::Stepper& stepper, int family, std::span<const core::Int> binding) {
  const std::vector<Family>& families = stepper.families();
  const Family& own = families[family];
  Station station{own.actor + '.' + own.owner, {}};
  for (size_t i = 0; i < own.of_owner; ++i) station.process += '[' + stepper.spell(own.dimensions[i], binding[i]) + ']';
  const core::Int stage = stepper.stage_of(family, binding);
  for (int other = 0; other < std::ssize(families) && stage != 0; ++other) {
    const Family& each = families[other];
    if (each.stage == stage && each.owner == own.owner && each.actor == own.actor) station.families.push_back(other);
  }
  return station;
}

std::string steps_at(const evaluate::Stepper& stepper, const Station& station) {
  std::vector<std::string> names(station.families.size());
  std::ranges::transform(station.families, names.begin(), [&](int family) { return stepper.families()[family].name; });
  return join(names, " or ");
}

bool is_elsewhere(evaluate::Stepper& stepper, walk::Instance instance) {
  return stepper.stage_of(instance.family, stepper.binding(instance)) != stepper.families()[instance.family].stage;
}

std::string why_disabled(evaluate::Stepper& stepper, walk::Instance instance) {
  const Family& family = stepper.families()[instance.family];
  if (!family.possible) return "its guard is never true in this model";
  if (is_elsewhere(stepper, instance)) {
    const Station station = station_of(stepper, instance.family, stepper.binding(instance));
    if (station.families.empty()) return fmt::format("the process {} is not running", station.process);
    return fmt::format("the process {} is waiting at its step {}", station.process, steps_at(stepper, station));
  }
  if (family.role == Family::Role::Sync) return "that cache is already up to date";
  const std::string grounds = stepper.grounds(instance);
  return grounds.empty() ? "its guard is false" : "its guard is false, with " + grounds;
}

std::string why_halted(const evaluate::Ending& ending) {
  return (ending.kind == evaluate::Ending::Kind::Cut ? "it meets a scope limit: " : "it fails: ") + ending.message;
}

Obstacle obstacle_to(walk::Walker& walker, walk::Instance instance, walk::Walker::Outcome outcome) {
  using enum Obstacle::Kind;
  if (outcome == walk::Walker::Outcome::Disabled) return {Guard, 0, why_disabled(walker.stepper, instance), instance};
  if (outcome == walk::Walker::Outcome::Late)
    return {Timing, 0, why_late(walker), instance, !walker.timing().has_guessed()};
  const evaluate::Ending& ending = walker.halt().ending;
  return {ending.kind == evaluate::Ending::Kind::Cut ? Limit : Error, 0, why_halted(ending), instance, false};
}

trace::Timeline tell(walk::Walker& walker) {
  const auto never = [](walk::Instance, const std::vector<evaluate::Write>&) { return false; };
  return walk::narrate(walker, {{.steps = walker.size(), .times = walker.times()}}, never).front();
}

check::ModelError error_of_step(walk::Walker& walker, walk::Instance instance) {
  if (walker.take(instance) != walk::Walker::Outcome::Halted) throw InternalError("a step that failed does not now");
  const auto [ending, is_after_step] = walker.halt();
  check::ModelError error{{evaluate::kModelError, ending.message, ending.span}, tell(walker)};
  const core::Action action = walker.stepper.label(instance);
  error.timeline.steps.push_back(
      {.actor = action.actor,
       .action = action.name,
       .id = action.id,
       .time = std::max(walker.times().back(), walker.ready_at(instance)),
       .text = is_after_step ? walk::words_for(walker.stepper, instance) : trace::plain_text(action, {})});
  error.timeline.outcome = is_after_step ? kErrorInState : "The last step fails.";
  return error;
}

check::ModelError error_in_state(walk::Walker& walker, const InputError& error) {
  if (error.diagnostic().code != evaluate::kModelError) throw InputError(error.diagnostic());
  walker.back_to(walker.stepper.steps());
  check::ModelError found{error.diagnostic(), tell(walker)};
  found.timeline.outcome = kErrorInState;
  return found;
}

}  // namespace kr::replay
