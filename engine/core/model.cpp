#include "core/model.hpp"

namespace kr::core {

State Model::successor(const State& state, const Action& action) const {
  const Evaluator value_of = evaluator(pool, state);
  State next = state;
  for (const Update& update : action.updates) next[update.slot] = value_of(update.value);
  return next;
}

std::vector<Expr> Model::start(size_t index) {
  std::vector<Expr> cells;
  for (const Int value : initial[index]) cells.push_back(pool.constant(value));
  if (open_starts.empty()) return cells;
  for (const auto& [slot, value] : open_starts[index]) cells[slot] = value;
  return cells;
}

Rewriter Model::across(const Action& action) {
  return rewriter(pool, [this, &action](const Node& leaf) {
    const auto update = std::ranges::lower_bound(action.updates, leaf.slot, {}, &Update::slot);
    const bool written = leaf.op == Op::Slot && update != action.updates.end() && update->slot == leaf.slot;
    return written ? update->value : pool.slot(leaf.slot, leaf.range);
  });
}

int Model::representative(int index, const Coordinates& coordinates) const {
  for (const Coordinate& at : coordinates) index += (symmetric[at.type].twin[at.member] - at.member) * at.stride;
  return index;
}

bool replay(const Model& model, Run& run) {
  run.states = {model.initial[run.initial]};
  for (const int index : run.actions) {
    const Action& action = model.actions[index];
    const State& state = run.states.back();
    const Evaluator value_of = evaluator(model.pool, state);
    const bool fires = value_of(action.fires) != 0;
    if (!fires && (run.states.size() < run.actions.size() || value_of(action.guard) == 0)) return false;
    run.states.push_back(fires ? model.successor(state, action) : State(state));
  }
  return true;
}

const char* name_of(PropertyKind kind) {
  constexpr std::array kNames{"invariant", "reachable", "liveness", "rate"};
  return kNames.at(static_cast<size_t>(kind));
}

}  // namespace kr::core
