#include "proof/solve/open_run.hpp"

namespace kr::solve {

OpenRun::OpenRun(core::Model& open, const Cone& cone, const core::Run& run, const Point& point)
    : open_(open), cone_(cone), run_(run), point_(point), states_(run.actions.size() + 1) {
  for (int index = 0; index < std::ssize(open.actions); ++index) {
    if (cone.actions[index] && open.timed(open.actions[index])) clocked_.push_back(index);
  }
  for (size_t i = 0; i < states_.size(); ++i)
    tracers_.push_back(tracer(open.pool, point, states_[i], states_[i == 0 ? 0 : i - 1]));
  TracedState start;
  for (const core::Expr cell : open.start(run.initial)) start.push_back(tracers_[0](cell));
  states_[0] = std::move(start);
  for (size_t i = 0; i < run.actions.size(); ++i) {
    states_[i + 1] = states_[i];
    for (const auto& [slot, value] : open.actions[run.actions[i]].updates) states_[i + 1][slot] = tracers_[i](value);
  }
}

Linear OpenRun::value(size_t state, core::Expr expr) {
  Traced traced = tracers_[state](expr);
  constraints_.merge(traced.where);
  return traced.form;
}

bool OpenRun::is_true(size_t state, core::Expr expr) {
  Traced traced = as_condition(tracers_[state](expr), point_);
  constraints_.merge(traced.where);
  return traced.is_true();
}

bool OpenRun::try_true(size_t state, core::Expr expr) {
  return as_condition(tracers_[state](expr), point_).is_true() && is_true(state, expr);
}

Linear OpenRun::entered(size_t state) const {
  return state == 0 ? Linear() : Linear::variable(static_cast<int>(point_.size() + state - 1));
}

size_t OpenRun::original(size_t place) const {
  const size_t end = run_.actions.size();
  const size_t stem = run_.loop_start.value_or(end);
  return place < end || stem == end ? place : stem + (place - stem) % (end - stem);
}

bool OpenRun::takes_steps(size_t steps, bool last_fails) {
  for (size_t i = 0; i < steps; ++i) {
    const core::Action& action = open_.actions[run_.actions[i]];
    const bool fails = last_fails && i + 1 == steps;
    if (cone_.actions[run_.actions[i]] && !is_true(i, fails ? action.guard : action.fires)) return false;
  }
  return true;
}

std::optional<Linear> OpenRun::deadline(size_t state, const core::Action& action) {
  Linear within = value(state, action.within);
  return within.constant >= kUnbounded ? std::nullopt : std::optional(std::move(within));
}

// A deadline that has shrunk may be overdue, as long as no time passes. Which way the run went at the point decides.
std::optional<size_t> OpenRun::add_clock(int index, size_t states, size_t steps) {
  const core::Action& action = open_.actions[index];
  const auto time_at = [&](size_t state) {
    return state == 0 ? 0 : run_.times[std::min(state, run_.times.size()) - 1];
  };
  std::optional<size_t> since;
  Millis laxest = 0;
  for (size_t place = 0; place < states; ++place) {
    const size_t state = original(place);
    if (!is_true(state, action.guard)) {
      since.reset();
      continue;
    }
    const std::optional<Linear> within = deadline(state, action);
    const Millis allowed = within ? within->at(point_) : kUnbounded;
    laxest = since ? std::max(laxest, allowed) : allowed;
    since = since.value_or(place);
    const Linear waited = entered(place + 1) - entered(*since);
    const bool hurried = allowed < laxest && place < steps && time_at(state + 1) == time_at(state);
    if (within) require(hurried ? at_most(entered(place + 1), entered(place)) : at_most(waited, *within));
    if (place < steps && run_.actions[state] == index) {
      require(at_most(value(state, action.after), waited));
      since.reset();
    }
  }
  return since;
}

bool OpenRun::follow(size_t steps, Ending ending) {
  const size_t stays = ending == Ending::Lingers ? steps + 1 : steps;
  for (size_t place = 0; place < stays; ++place) require(at_most(entered(place), entered(place + 1)));
  for (const int action : clocked_) add_clock(action, stays, steps);
  return takes_steps(steps, ending == Ending::Fails);
}

bool OpenRun::loop_closes() {
  for (size_t slot = 0; slot < cone_.slots.size(); ++slot) {
    if (!cone_.slots[slot]) continue;
    const Traced& first = states_[run_.loop_start.value()][slot];
    const Traced& last = states_.back()[slot];
    if (first.form.at(point_) != last.form.at(point_)) return false;
    constraints_.insert(first.where.begin(), first.where.end());
    constraints_.insert(last.where.begin(), last.where.end());
    require(at_most(first.form, last.form));
    require(at_most(last.form, first.form));
  }
  return true;
}

// A wait that ends or restarts in the loop looks back no further than a round. So if the third round is the second over
// again, all later ones can be. Any other wait grows for ever, and so allows no stay under a deadline.
bool OpenRun::repeat(Pace pace) {
  constexpr size_t kRounds = 3;
  const size_t stem = run_.loop_start.value();
  const size_t length = run_.actions.size() - stem;
  if (length == 0) {
    const auto presses = [&](int index) {
      return is_true(stem, open_.actions[index].guard) && deadline(stem, open_.actions[index]);
    };
    return std::ranges::none_of(clocked_, presses) && follow(stem);
  }
  const size_t steps = stem + kRounds * length;
  const Linear period = pace == Pace::Instant ? Linear() : entered(steps + 1);
  if (pace == Pace::Passing) require(below({}, period));
  for (size_t place = 0; place < steps; ++place) {
    require(at_most(entered(place), entered(place + 1)));
    if (place + length < steps) continue;
    const Linear round = entered(place + 1) - entered(place + 1 - length);
    require(at_most(round, period));
    require(at_most(period, round));
  }
  for (const int index : clocked_) {
    const std::optional<size_t> since = add_clock(index, steps, steps);
    for (size_t place = steps - length; place < steps && since && *since <= stem; ++place) {
      if (deadline(original(place), open_.actions[index])) require(at_most(entered(place + 1), entered(place)));
    }
  }
  return takes_steps(run_.actions.size(), false) && loop_closes();
}

bool OpenRun::is_fair() {
  const size_t stem = run_.loop_start.value();
  const size_t end = std::max(run_.actions.size(), stem + 1);
  const std::span<const int> loop = std::span(run_.actions).subspan(stem);
  for (int index = 0; index < std::ssize(open_.actions); ++index) {
    const core::Action& action = open_.actions[index];
    if (!cone_.actions[index] || action.fairness == core::Fairness::None || std::ranges::count(loop, index) > 0)
      continue;
    size_t enabled = 0;
    for (size_t state = stem; state < end; ++state) enabled += is_true(state, action.guard) ? 1 : 0;
    if (action.fairness == core::Fairness::Strong ? enabled > 0 : enabled == end - stem) return false;
  }
  return true;
}

// The action, those that write what decides whether and when it can be taken, and so on.
std::set<int> OpenRun::bearing_on(int action) const {
  std::set<int> found{action};
  for (std::vector<int> pending{action}; !pending.empty();) {
    const core::Action& next = open_.actions[pending.back()];
    pending.pop_back();
    const std::vector<int> reads = open_.pool.reads(std::array{next.guard, next.after, next.within});
    const auto is_read = [&](const core::Update& update) { return std::ranges::binary_search(reads, update.slot); };
    for (int index = 0; index < std::ssize(open_.actions); ++index) {
      if (std::ranges::any_of(open_.actions[index].updates, is_read) && found.insert(index).second)
        pending.push_back(index);
    }
  }
  return found;
}

bool OpenRun::stop_time(int due) {
  const size_t end = run_.actions.size();
  const std::optional<Linear> within = deadline(end, open_.actions[due]);
  if (!within || !is_true(end, open_.actions[due].guard)) return false;
  for (const int index : bearing_on(due)) {
    if (!is_true(end, open_.actions[index].guard)) continue;
    const Linear waited = entered(end + 1) - entered(add_clock(index, end + 1, end).value());
    require(below(waited, value(end, open_.actions[index].after)));
    if (index == due) require(at_most(*within, waited));
  }
  return follow(end, Ending::Lingers);
}

std::optional<Polyhedron> OpenRun::region() const {
  std::vector<core::Range> ranges;
  ranges.reserve(open_.unknowns.size());
  for (const core::Unknown& unknown : open_.unknowns) ranges.push_back(unknown.range);
  std::optional<Polyhedron> region = project(constraints_, ranges);
  return region && contains(*region, point_) ? region : std::nullopt;
}

}  // namespace kr::solve
