#include "runs/replay/walker.hpp"

namespace kr::replay {

Atlas::Place& Atlas::place(const core::State& state) {
  const auto [entry, fresh] = places_.try_emplace(state);
  Place& place = entry->second;
  if (!fresh) return place;
  place.state = &entry->first;
  const core::Evaluator value_of = core::evaluator(model.pool, state);
  for (const int index : clocked_) {
    const core::Action& action = model.actions[index];
    if (value_of(action.guard) != 0) place.running.emplace_back(index, value_of(action.within));
  }
  return place;
}

const Atlas::Move& Atlas::move(Place& from, int action) {
  const auto [entry, fresh] = from.moves.try_emplace(action);
  Move& move = entry->second;
  if (!fresh) return move;
  const core::Action& taken = model.actions[action];
  const core::Evaluator value_of = core::evaluator(model.pool, *from.state);
  move.enabled = value_of(taken.guard) != 0;
  if (!move.enabled) return move;
  move.after = value_of(taken.after);
  if (value_of(taken.fires) != 0) move.next = &place(model.successor(*from.state, taken));
  return move;
}

Walker::Walker(Atlas& atlas, int initial)
    : atlas_(atlas), places_{&atlas.place(atlas.model.initial[initial])}, timing_(here().running) {}

Walker::Outcome Walker::take(int action) {
  const Atlas::Move& move = atlas_.move(here(), action);
  if (!move.enabled) return Outcome::Disabled;
  if (!timing_.leave(action, move.after)) return Outcome::Late;
  if (move.next == nullptr) return Outcome::Halted;
  places_.push_back(move.next);
  timing_.enter(here().running);
  return Outcome::Taken;
}

}  // namespace kr::replay
