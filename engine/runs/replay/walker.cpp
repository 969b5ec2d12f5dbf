#include "runs/replay/walker.hpp"

#include <deque>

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

Walker::Walker(Atlas& atlas, int initial) : atlas_(atlas) { enter(atlas.place(atlas.model.initial[initial])); }

void Walker::enter(Atlas::Place& place) {
  std::map<int, Clock> clocks;
  for (const auto& [action, within] : place.running) {
    const auto known = clocks_.find(action);
    clocks[action] = known == clocks_.end() ? Clock{places_.size(), within}
                                            : Clock{known->second.since, std::max(known->second.laxest, within)};
  }
  clocks_ = std::move(clocks);
  places_.push_back(&place);
}

Walker::Outcome Walker::take(int action) {
  const Atlas::Move& move = atlas_.move(here(), action);
  if (!move.enabled) return Outcome::Disabled;
  const auto clock = clocks_.find(action);
  const bool clocked = clock != clocks_.end();
  if (!leave(clocked ? clock->second.since : 0, clocked ? move.after : 0, action)) return Outcome::Late;
  if (move.next == nullptr) return Outcome::Halted;
  clocks_.erase(action);
  enter(*move.next);
  return Outcome::Taken;
}

// A deadline that has shrunk is either met, or lets no time pass in this state.
bool Walker::leave(size_t waited_since, Millis at_least, int action) {
  const size_t now = places_.size() - 1;
  edges_[now].push_back({now + 1, 0});
  edges_[waited_since].push_back({now + 1, at_least, {at_least > 0 ? action : -1, false, at_least, waited_since, now}});
  times_.push_back(std::max(times_[now], times_[waited_since] + at_least));
  std::vector<Edge> standing_still{{now, 0}};
  std::vector<Edge>& deadlines = edges_.emplace_back();
  for (const auto& [due, within] : here().running) {
    if (within >= kUnbounded) continue;
    const Clock clock = clocks_.at(due);
    deadlines.push_back({clock.since, -within, {due, true, within, clock.since, now}});
    if (within == clock.laxest) standing_still.push_back(deadlines.back());
  }
  if (standing_still.size() > deadlines.size()) return settle(now + 1);
  guessed_ = true;
  std::vector<Millis> before = times_;
  if (settle(now + 1)) return true;
  const std::vector<Bound> plainer = conflict_;
  times_ = std::move(before);
  deadlines = std::move(standing_still);
  if (settle(now + 1)) return true;
  conflict_ = plainer;
  return false;
}

// There was no cycle before, so a new one goes through the state whose edges have changed.
bool Walker::settle(size_t changed) {
  std::map<size_t, std::pair<size_t, const Edge*>> raised_by;
  for (std::deque<size_t> pending{changed}; !pending.empty(); pending.pop_front()) {
    const size_t from = pending.front();
    for (const Edge& edge : edges_[from]) {
      if (times_[from] + edge.gap <= times_[edge.to]) continue;
      times_[edge.to] = times_[from] + edge.gap;
      raised_by[edge.to] = {from, &edge};
      pending.push_back(edge.to);
      if (edge.to != changed) continue;
      conflict_.clear();
      for (size_t at = changed, hops = 0; hops == 0 || at != changed; ++hops, at = raised_by.at(at).first) {
        if (const Bound& bound = raised_by.at(at).second->bound; bound.action >= 0) conflict_.push_back(bound);
      }
      return false;
    }
  }
  return true;
}

bool Walker::can_end_with(const core::Run::Stretch& stretch) {
  if (stretch.to == places_.size()) return leave(stretch.from, stretch.time.lo, -1);
  edges_[stretch.to].push_back({stretch.from, -stretch.time.hi});
  return settle(stretch.to);
}

}  // namespace kr::replay
