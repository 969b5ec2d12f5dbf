#include "runs/replay/obstacle.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "check/trace/narrate.hpp"

namespace kr::replay {
namespace {

// The slot that holds the place of the action's process, and what the guard asks of it.
struct Station {
  int slot;
  core::Expr reached;
};

std::optional<Station> station_of(const core::Model& model, const core::Action& action) {
  const std::string owner = action.declared.substr(0, action.declared.rfind('.'));
  for (const core::Expr conjunct : model.pool.conjuncts(action.guard)) {
    const std::vector<int> slots = model.pool.reads({&conjunct, 1});
    if (slots.size() != 1 || !model.slots[slots[0]].bookkeeping) continue;
    const std::string& name = model.slots[slots[0]].name;
    const std::string process = name.substr(0, name.find('['));
    if ((process == action.declared || process == owner) &&
        std::ranges::binary_search(action.updates, slots[0], {}, &core::Update::slot))
      return Station{slots[0], conjunct};
  }
  return {};
}

std::string where_is_process(const core::Model& model, int position, const core::State& state) {
  std::vector<std::string> names;
  for (const int step : awaited_steps(model, position, state)) {
    if (std::ranges::count(names, model.actions[step].name) == 0) names.push_back(model.actions[step].name);
  }
  const std::string& process = model.slots[position].name;
  if (state[position] == 0) return fmt::format("the process {} is not running", process);
  return fmt::format("the process {} is waiting at {}", process,
                     names.empty() ? "another step" : "its step " + join(names, " or "));
}

}  // namespace

std::optional<int> process_elsewhere(const core::Model& model, const core::Action& action, const core::State& state) {
  const std::optional<Station> station = station_of(model, action);
  if (!station || core::evaluator(model.pool, state)(station->reached) != 0) return {};
  return station->slot;
}

std::vector<int> awaited_steps(const core::Model& model, int position, const core::State& state) {
  std::vector<int> steps;
  const core::Evaluator value_of = core::evaluator(model.pool, state);
  for (int index = 0; index < std::ssize(model.actions) && state[position] != 0; ++index) {
    const core::Action& action = model.actions[index];
    if (!std::ranges::binary_search(action.updates, position, {}, &core::Update::slot)) continue;
    const std::optional<Station> station = station_of(model, action);
    if (station && station->slot == position && value_of(station->reached) != 0) steps.push_back(index);
  }
  return steps;
}

std::string why_disabled(const core::Model& model, int action, const core::State& state) {
  const core::Action& disabled = model.actions[action];
  if (disabled.guard == core::kFalse) return "its guard is never true in this model";
  if (const auto position = process_elsewhere(model, disabled, state)) return where_is_process(model, *position, state);
  const auto watch = std::ranges::find(model.watches, action, &core::Watch::sync);
  if (watch != model.watches.end()) return "that cache is already up to date";
  // The values that decide a guard are told as those that decide a property are.
  const std::string values = trace::outcome(model, {.condition = disabled.guard}, {.states = {state}});
  const size_t list = values.find(", ");
  if (list == std::string::npos) return "its guard is false";
  return "its guard is false, with " + values.substr(list + 2, values.size() - list - 3);
}

std::string why_late(const core::Model& model, const std::vector<Walker::Bound>& conflict) {
  std::vector<std::string> waits;
  std::vector<std::string> deadlines;
  for (const Walker::Bound& bound : conflict) {
    const std::string& id = model.actions[bound.action].id;
    const std::string length = format_duration(bound.length);
    (bound.is_deadline ? deadlines : waits)
        .push_back(fmt::format("{} {} {}", id, bound.is_deadline ? "is due within" : "must wait", length));
  }
  return fmt::format("time rules it out: {}, but {}", abridged(waits), abridged(deadlines));
}

Obstacle why_halted(const core::Model& model, int action, const core::State& state) {
  const core::Evaluator value_of = core::evaluator(model.pool, state);
  for (const core::Remark& error : model.actions[action].errors) {
    if (value_of(error.when) != 0)
      return {Obstacle::Kind::Error, 0, "it fails: " + format_sentence(model, error.sentence, value_of), action};
  }
  for (const core::Remark& limit : model.actions[action].limits) {
    if (value_of(limit.when) != 0)
      return {Obstacle::Kind::Limit, 0, "it meets a scope limit: " + format_sentence(model, limit.sentence, value_of),
              action};
  }
  throw InternalError(model.actions[action].id + " is enabled, but neither fires, fails nor is cut");
}

}  // namespace kr::replay
