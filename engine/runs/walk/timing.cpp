#include "runs/walk/timing.hpp"

#include <deque>
#include <map>
#include <numeric>
#include <utility>

namespace kr::walk {

std::optional<size_t> Timing::since(int action) const {
  const std::vector<Clock>& clocks = states_.back().clocks;
  const auto clock = std::ranges::lower_bound(clocks, action, {}, &Clock::action);
  return clock != clocks.end() && clock->action == action ? std::optional(clock->since) : std::nullopt;
}

void Timing::enter(const Running& running) {
  State state;
  state.clocks.reserve(running.size());
  for (const auto& [action, within] : running) {
    Clock& clock = state.clocks.emplace_back(Clock{action, states_.size(), within, within});
    if (states_.empty() || states_.back().left_by == action) continue;
    const std::vector<Clock>& before = states_.back().clocks;
    const auto known = std::ranges::lower_bound(before, action, {}, &Clock::action);
    if (known != before.end() && known->action == action)
      clock = {action, known->since, within, std::max(known->laxest, within)};
  }
  std::ranges::sort(state.clocks, {}, &Clock::action);
  states_.push_back(std::move(state));
}

bool Timing::leave(int action, Millis after, bool at_once) {
  const std::optional<size_t> waited_since = since(action);
  if (leave(waited_since.value_or(0), waited_since ? after : 0, action, at_once)) return true;
  back();
  return false;
}

// A deadline that has shrunk is either met, or lets no time pass in this state.
bool Timing::leave(size_t waited_since, Millis at_least, int action, bool at_once) {
  const size_t now = states_.size() - 1;
  State& state = states_.back();
  state.left_by = action;
  state.waited_since = waited_since;
  state.raised_before = raised_.size();
  edges_[now].push_back({now + 1, 0});
  edges_[waited_since].push_back({now + 1, at_least, {at_least > 0 ? action : -1, false, at_least, waited_since, now}});
  times_.push_back(std::max(times_[now], times_[waited_since] + at_least));
  std::vector<Edge> standing_still{{now, 0}};
  std::vector<Edge>& deadlines = edges_.emplace_back();
  for (const auto& [due, since, within, laxest] : state.clocks) {
    if (within >= kUnbounded) continue;
    deadlines.push_back({since, -within, {due, true, within, since, now}});
    if (within == laxest) standing_still.push_back(deadlines.back());
  }
  if (standing_still.size() > deadlines.size()) return settle(now + 1);
  guessed_ = true;
  if (at_once) deadlines = standing_still;
  if (settle(now + 1)) return true;
  const std::vector<Bound> plainer = conflict_;
  lower_to(state.raised_before);
  deadlines = std::move(standing_still);
  if (settle(now + 1)) return true;
  conflict_ = plainer;
  return false;
}

void Timing::lower_to(size_t raised) {
  for (; raised_.size() > raised; raised_.pop_back()) times_[raised_.back().first] = raised_.back().second;
}

void Timing::back() {
  if (states_.size() == times_.size()) states_.pop_back();
  lower_to(states_.back().raised_before);
  times_.pop_back();
  edges_.pop_back();
  edges_[states_.back().waited_since].pop_back();
  edges_.back().pop_back();
}

// There was no cycle before, so a new one goes through the state whose edges have changed.
bool Timing::settle(size_t changed) {
  std::map<size_t, std::pair<size_t, const Edge*>> raised_by;
  for (std::deque<size_t> pending{changed}; !pending.empty(); pending.pop_front()) {
    const size_t from = pending.front();
    for (const Edge& edge : edges_[from]) {
      if (times_[from] + edge.gap <= times_[edge.to]) continue;
      raised_.emplace_back(edge.to, std::exchange(times_[edge.to], times_[from] + edge.gap));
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

bool Timing::require(size_t from, size_t to, Millis gap) {
  edges_[from].push_back({to, gap});
  return settle(from);
}

bool Timing::can_end_with(const core::Run::Stretch& stretch) {
  if (stretch.to == states_.size()) return leave(stretch.from, stretch.time.lo, -1, false);
  return require(stretch.to, stretch.from, -stretch.time.hi);
}

bool Timing::can_repeat(size_t first, size_t steps, Millis period) {
  for (size_t state = first; state < times_.size(); ++state) {
    if (!require(state - steps, state, period) || !require(state, state - steps, -period)) return false;
  }
  return true;
}

Millis longest_wait(Millis allowed, const std::function<bool(Millis)>& can_last) {
  Millis can = 0;
  Millis cannot = allowed + 1;
  while (can_last(cannot)) can = std::exchange(cannot, 2 * cannot);
  while (can + 1 < cannot) {
    const Millis middle = std::midpoint(can, cannot);
    (can_last(middle) ? can : cannot) = middle;
  }
  return can;
}

// Each step in turn closes a window, which need only be tried with one more than the most so far.
Window busiest_window(size_t count, const std::function<bool(Window)>& fits) {
  Window best{0, 0};
  for (size_t last = 1; last < count; ++last) {
    for (size_t most = best.last - best.first + 1; most <= last && fits({last - most, last}); ++most)
      best = {last - most, last};
  }
  return best;
}

}  // namespace kr::walk
