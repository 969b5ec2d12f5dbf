#include "check/trace/staleness.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace kr::trace {
namespace {

using Cells = std::vector<core::Update>;

std::string cache_name(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name.ends_with("cache") ? name : "view of " + name;
}

Cells out_of_date(const core::Model& model, const core::Watch& watch, const core::State& state) {
  const core::Evaluator value_of = core::evaluator(model.pool, state);
  Cells cells;
  std::ranges::copy_if(watch.cells, std::back_inserter(cells),
                       [&](const core::Update& cell) { return value_of(cell.value) != state[cell.slot]; });
  return cells;
}

// The steps before `step` that last changed the source of each cell.
Lag missed_steps(const core::Model& model, const core::Run& run, size_t step, const Cells& cells) {
  std::set<size_t> steps;
  for (const core::Update& cell : cells) {
    if (const std::optional<size_t> last = last_to_change(model, run, step, cell.value)) steps.insert(*last + 1);
  }
  return lag_behind(steps);
}

bool goes_otherwise_if_fresh(const core::Model& model, const core::Action& action, const core::State& state,
                             const Cells& cells) {
  const core::Evaluator as_it_was = core::evaluator(model.pool, state);
  core::State refreshed = state;
  for (const auto& [slot, source] : cells)
    refreshed[slot] = std::clamp(as_it_was(source), model.slots[slot].range.lo, model.slots[slot].range.hi);
  const core::Evaluator if_fresh = core::evaluator(model.pool, refreshed);
  return if_fresh(action.fires) != as_it_was(action.fires) ||
         std::ranges::any_of(action.updates, [&](const core::Update& update) {
           const bool of_the_cache = std::ranges::find(cells, update.slot, &core::Update::slot) != cells.end();
           return !of_the_cache && if_fresh(update.value) != as_it_was(update.value);
         });
}

bool belongs_to(const core::Model& model, const core::Action& action, const core::Watch& watch) {
  return action.name == watch.name && action.actor == model.actions[watch.sync].actor;
}

}  // namespace

std::optional<size_t> last_to_change(const core::Model& model, const core::Run& run, size_t step, core::Expr source) {
  const auto value_in = [&](size_t state) { return core::evaluator(model.pool, run.states[state])(source); };
  const core::Int now = value_in(step);
  while (step-- > 0) {
    if (value_in(step) != now) return step;
  }
  return {};
}

Lag lag_behind(const std::set<size_t>& numbers) {
  constexpr size_t kMostListed = 12;
  if (numbers.empty()) return {"its source", {}};
  Lag lag{numbers.size() > kMostListed
              ? fmt::format("{} steps from {} to {}", numbers.size(), *numbers.begin(), *numbers.rbegin())
              : fmt::format("step{} {}", numbers.size() > 1 ? "s" : "", fmt::join(numbers, ", ")),
          {}};
  for (const size_t number : numbers) lag.steps.push_back(number - 1);
  return lag;
}

std::string lacking(const std::string& actor, const std::string& owner, const std::string& watch, const Lag& missed) {
  return fmt::format("{} {} lacks {}", owner == actor ? "its" : owner + "'s", cache_name(watch), missed.text);
}

std::string catches_up(const std::string& watch, const Lag& missed) {
  return fmt::format("its {} catches up with {}", cache_name(watch), missed.text);
}

std::string gets_older_version(const std::string& watch) {
  return fmt::format("its {} gets a version that is already superseded", cache_name(watch));
}

Lag stale_view(const core::Model& model, const core::Run& run, size_t step) {
  const core::Action& action = model.actions[run.actions[step]];
  const core::State& state = run.states[step];
  std::vector<std::string> notes;
  std::set<size_t> lacked;
  for (const core::Watch& watch : model.watches) {
    const Cells cells = out_of_date(model, watch, state);
    if (cells.empty() || belongs_to(model, action, watch) || !goes_otherwise_if_fresh(model, action, state, cells))
      continue;
    Cells decisive;
    std::ranges::copy_if(cells, std::back_inserter(decisive), [&](const core::Update& cell) {
      return goes_otherwise_if_fresh(model, action, state, {cell});
    });
    const std::string& owner = model.actions[watch.sync].actor;
    const Lag missed = missed_steps(model, run, step, decisive.empty() ? cells : decisive);
    notes.push_back(lacking(action.actor, owner, watch.name, missed));
    lacked.insert(missed.steps.begin(), missed.steps.end());
  }
  return {join(notes, "; "), {lacked.begin(), lacked.end()}};
}

Lag catching_up(const core::Model& model, const core::Run& run, size_t step) {
  for (const core::Watch& watch : model.watches) {
    if (!belongs_to(model, model.actions[run.actions[step]], watch)) continue;
    if (watch.sync != run.actions[step]) return {gets_older_version(watch.name), {}};
    const Lag missed = missed_steps(model, run, step, out_of_date(model, watch, run.states[step]));
    return {catches_up(watch.name, missed), missed.steps};
  }
  return {};
}

}  // namespace kr::trace
