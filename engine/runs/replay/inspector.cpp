#include "runs/replay/inspector.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace kr::replay {

core::Run prefix(const core::Run& run, size_t steps) {
  const auto count = static_cast<std::ptrdiff_t>(steps);
  return {.initial = run.initial,
          .actions = {run.actions.begin(), run.actions.begin() + count},
          .states = {run.states.begin(), run.states.begin() + count + 1}};
}

core::Int Inspector::across(core::Expr expr, const core::State& before, const core::State& after) {
  if (model.pool.is_constant(expr)) return model.pool.range(expr).lo;
  const auto [entry, fresh] = evaluators_.try_emplace({before, after});
  if (fresh) entry->second = core::evaluator(model.pool, entry->first.second, entry->first.first);
  return entry->second(expr);
}

bool Inspector::is_owed(int action, const core::State& state, bool fair) {
  const core::Action& owed = model.actions[action];
  if (scope.model.actions[action].guard == core::kFalse || value(owed.guard, state) == 0) return false;
  return (fair && owed.fairness != core::Fairness::None) || value(owed.within, state) < kUnbounded;
}

bool Inspector::has_deadline(const core::State& state) {
  return std::ranges::any_of(atlas.place(state).running, [](const auto& clock) { return clock.second < kUnbounded; });
}

bool Inspector::can_time(const core::Run& run, size_t steps, const core::Run::Stretch& stretch) {
  budget_.check();
  Walker walker(atlas, run.initial);
  size_t taken = 0;
  while (taken < steps && walker.take(run.actions[taken]) == Walker::Outcome::Taken) ++taken;
  if (taken == steps && walker.can_end_with(stretch)) return true;
  if (!walker.has_guessed()) return false;
  core::Run stretched = prefix(run, steps);
  stretched.stretch = stretch;
  return solver.schedule(stretched, scope.timed, {}).fits();
}

std::optional<Flaw> Inspector::unclosed(const core::Run& run) const {
  const core::State& first = run.states[run.loop_start.value()];
  for (int slot = 0; slot < std::ssize(first); ++slot) {
    if (scope.model.slots[slot].range.single() || first[slot] == run.last()[slot]) continue;
    return Flaw{fmt::format("its loop does not close: {} goes from {} to {}", model.slots[slot].name,
                            format_slot(model, slot, first[slot]), format_slot(model, slot, run.last()[slot]))};
  }
  return {};
}

// Time can pass for ever if the loop has a state in which nothing is due at once, and no deadline runs that the loop
// neither meets nor calls off. search/temporal/fairness.hpp has the argument.
std::optional<Flaw> Inspector::neglected(const core::Run& run, bool fair) {
  const std::span actions = std::span(run.actions).subspan(run.loop_start.value());
  const std::span states = std::span(run.states).subspan(run.loop_start.value());
  const char* opening = actions.empty() ? "it is not at rest" : "its loop cannot go on for ever";
  std::vector<int> stopping_time(states.size(), -1);
  for (int index = 0; index < std::ssize(model.actions); ++index) {
    if (scope.model.actions[index].guard == core::kFalse) continue;
    const core::Action& action = model.actions[index];
    const auto enabled = [&](const core::State& state) { return value(action.guard, state) != 0; };
    if (std::ranges::none_of(states, enabled)) continue;
    const bool taken = std::ranges::count(actions, index) > 0;
    const bool stuck = !taken && std::ranges::all_of(states, enabled);
    if (fair && (action.fairness == core::Fairness::Strong ? !taken : action.fairness == core::Fairness::Weak && stuck))
      return Flaw{fmt::format("{}: {} has to happen sooner or later", opening, action.id)};
    for (size_t at = 0; at < states.size(); ++at) {
      const Millis within = enabled(states[at]) ? value(action.within, states[at]) : kUnbounded;
      if (within <= 0 || (stuck && within < kUnbounded)) stopping_time[at] = index;
    }
  }
  if (std::ranges::count(stopping_time, -1) > 0) return {};
  const core::Action& due = model.actions[stopping_time[0]];
  return Flaw{fmt::format("{}: {} is due within {}", opening, due.id, format_duration(value(due.within, states[0])))};
}

std::optional<Flaw> Inspector::flaw_in_loop(const core::Run& run, bool fair) {
  if (auto flaw = unclosed(run)) return flaw;
  if (auto flaw = run.instant_loop ? std::nullopt : neglected(run, fair)) return flaw;
  const smt::Schedule schedule = solver.schedule(run, scope.timed, {});
  if (schedule.fits()) return {};
  if (schedule.unsettled) return Flaw{"Z3 found no pace at which its loop repeats, and no reason why it cannot", false};
  std::vector<std::string> names;
  for (const int family : solver.schedule(run, scope.timed, schedule.conflict).conflict)
    names.push_back(model.actions[family].declared);
  return Flaw{"its loop cannot repeat within the time bounds of " + abridged(names)};
}

}  // namespace kr::replay
