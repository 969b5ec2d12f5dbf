#include "proof/reach/samples.hpp"

namespace kr::reach {

Samples::Samples(const System& system, Expr target) : system_(system), target_(target), values_(system.pool.size()) {
  std::vector<Expr> roots{target, system.latest};
  std::vector<Expr> idle;
  for (const Move& move : system.moves) roots.insert(roots.end(), {move.fires, move.earliest});
  for (const Variable& variable : system.variables) {
    if (variable.kind != Variable::Kind::Clock) continue;
    const core::Action& action = system.model.actions[variable.index];
    const bool pressed = system.pool.range(action.within).lo < kUnbounded;
    idle.push_back(variable.idle);
    ceilings_.push_back(pressed ? kUnbounded : system.pool.range(action.after).hi);
  }
  first_clock_ = system.variables.size() - idle.size();
  outlook_ = system.pool.closure(roots);
  for (const Move& move : system.moves) {
    roots = idle;
    for (const Move::Write& write : move.writes) roots.push_back(write.value);
    effects_.push_back(system.pool.closure(roots));
  }
}

void Samples::play(const Tape& tape, const Point& point) {
  using core::Op;
  for (const Expr expr : tape) {
    const core::Node& node = system_.pool[expr];
    const Int a = values_[node.operands[0]];
    const Int b = values_[node.operands[1]];
    Int& value = values_[expr];
    switch (node.op) {
      case Op::Const: value = node.range.lo; break;
      case Op::Unknown:
      case Op::Slot: value = point[system_.place(node)]; break;
      case Op::Not: value = 1 - a; break;
      case Op::And: value = a & b; break;
      case Op::Or: value = a | b; break;
      case Op::Eq: value = a == b ? 1 : 0; break;
      case Op::Ite: value = a != 0 ? b : values_[node.operands[2]]; break;
      default: value = core::apply(node.op, {a, a}, {b, b}, {}).lo;
    }
  }
}

bool Samples::possible(size_t move) const {
  const Move& chosen = system_.moves[move];
  return values_[chosen.fires] != 0 && values_[chosen.earliest] <= values_[system_.latest];
}

Point Samples::take(Point point, const Trace::Step& step) {
  point.back() = step.delay;
  play(effects_[step.move], point);
  for (size_t i = first_clock_; i < system_.variables.size(); ++i) point[i] = values_[system_.variables[i].idle];
  for (const auto& [variable, value] : system_.moves[step.move].writes) point[variable] = values_[value];
  point.back() = 0;
  return point;
}

Int Samples::longest_delay(size_t move) const {
  constexpr Int kLongPause = 3'600'000;
  return values_[system_.latest] < kUnbounded ? values_[system_.latest]
                                              : values_[system_.moves[move].earliest] + kLongPause;
}

// What is worth seeing happens at the ends.
Int Samples::pick_delay(size_t move) {
  const Int least = values_[system_.moves[move].earliest];
  const Int most = longest_delay(move);
  const auto roll = random_() % 8;
  if (roll < 4) return least;
  return roll < 7 ? most : least + static_cast<Int>(random_() % (most - least + 1));
}

size_t Samples::hash_without_clocks(const Point& point) const {
  return boost::hash_range(point.begin(), point.begin() + static_cast<std::ptrdiff_t>(first_clock_));
}

bool Samples::note(const Point& point) {
  std::vector<Int> readings{0};
  for (size_t i = 0; i < ceilings_.size(); ++i) readings.push_back(std::min(point[first_clock_ + i], ceilings_[i]));
  auto [entry, notable] =
      states_seen_.try_emplace(hash_without_clocks(point), readings.size() * readings.size(), -kUnbounded);
  auto greatest = entry->second.begin();
  for (const Int a : readings) {
    for (const Int b : readings) {
      notable = notable || a - b > *greatest;
      *greatest = std::max(*greatest, a - b);
      ++greatest;
    }
  }
  return notable;
}

size_t Samples::add(Point point, std::optional<size_t> parent, const Trace::Step& step, bool notable) {
  const auto [entry, fresh] = numbers_.try_emplace(std::move(point), samples_.size());
  if (fresh) {
    if (pioneers_.size() < states_seen_.size()) pioneers_.push_back(samples_.size());
    if (notable) notable_.push_back(samples_.size());
    samples_.push_back({&entry->first, parent, step});
  }
  look_at(entry->first);
  if (values_[target_] != 0 && !hit_) hit_ = entry->second;
  return entry->second;
}

size_t Samples::add_start(Point point) {
  point.back() = 0;
  note(point);
  return add(std::move(point), {}, {}, true);
}

size_t Samples::add_successor(size_t from, const Trace::Step& step) {
  Point point = take((*this)[from], step);
  const bool notable = note(point);
  return add(std::move(point), from, step, notable);
}

void Samples::spread(size_t steps, Budget& budget) {
  for (size_t taken = 0; taken < steps && !notable_.empty() && !hit_; notable_.pop_front()) {
    budget.check();
    const size_t from = notable_.front();
    look_at((*this)[from]);
    std::vector<Trace::Step> onward;
    for (size_t move = 0; move < system_.moves.size(); ++move) {
      if (!possible(move)) continue;
      const Int earliest = values_[system_.moves[move].earliest];
      onward.push_back({move, earliest});
      if (!ceilings_.empty() && longest_delay(move) > earliest) onward.push_back({move, longest_delay(move)});
    }
    taken += onward.size() + 1;
    for (const Trace::Step& step : onward) {
      Point point = take((*this)[from], step);
      if (note(point)) add(std::move(point), from, step, true);
    }
  }
}

// Each walk is slow to take some of the moves, so that it gets to where something has been put off for long. It prefers
// a new state, and ends when it has seen none for a while.
size_t Samples::walk(size_t from, size_t steps) {
  constexpr size_t kTries = 3;
  constexpr size_t kBoredom = 12;
  std::vector<bool> reluctant(system_.moves.size());
  const auto salt = random_();
  for (size_t move = 0; move < reluctant.size(); ++move) {
    const int family = system_.model.actions[system_.moves[move].action].family;
    reluctant[move] = std::minstd_rand(salt * (2 * family + 1) >> 32U)() % 4 == 0 || random_() % 8 == 0;
  }
  look_at((*this)[from]);
  size_t taken = 0;
  for (size_t bored = 0; taken < steps && bored < kBoredom && !hit_; ++taken) {
    std::vector<size_t> open;
    for (size_t move = 0; move < reluctant.size(); ++move) {
      if (possible(move)) open.push_back(move);
    }
    if (open.empty()) break;
    std::ranges::shuffle(open, random_);
    if (random_() % 8 != 0)
      std::stable_partition(open.begin(), open.end(), [&](size_t move) { return !reluctant[move]; });
    Trace::Step step{open[0], pick_delay(open[0])};
    ++bored;
    for (size_t i = 0; i < std::min(kTries, open.size()); ++i) {
      if (states_seen_.contains(hash_without_clocks(take((*this)[from], {open[i], 0})))) continue;
      step = {open[i], pick_delay(open[i])};
      bored = 0;
      break;
    }
    from = add_successor(from, step);
  }
  return taken + 1;
}

void Samples::wander(std::optional<size_t> from, size_t steps, Budget& budget) {
  constexpr size_t kLongestWalk = 60;
  const size_t first = from ? pioneers_.size() : 0;
  for (size_t taken = 0; taken < steps && !hit_ && !samples_.empty();) {
    budget.check();
    size_t start = from.value_or(0);
    if (const size_t choices = pioneers_.size() - first; choices > 0) {
      // The newest carries on where a walk was cut short, as a counter needs. The oldest are the initial points.
      const auto roll = random_() % 4;
      const size_t among = roll == 1 ? 1 + random_() % choices : choices;
      start = pioneers_[first + (roll == 0 ? choices - 1 : random_() % among)];
    }
    taken += walk(start, std::min(kLongestWalk, steps - taken));
  }
}

// The steps that can no longer be taken go too.
std::optional<Trace> Samples::without(const Trace& trace, size_t first, size_t count) {
  Trace shorter{trace.start};
  Point point = trace.start;
  look_at(point);
  Int owed = 0;
  for (size_t i = 0; i < trace.steps.size() && values_[target_] == 0; ++i) {
    const size_t move = trace.steps[i].move;
    owed += trace.steps[i].delay;
    if ((first <= i && i < first + count) || !possible(move)) continue;
    const Int delay = std::clamp(owed, values_[system_.moves[move].earliest], values_[system_.latest]);
    owed = 0;
    shorter.steps.push_back({move, delay});
    point = take(std::move(point), shorter.steps.back());
    look_at(point);
  }
  return values_[target_] != 0 ? std::optional(shorter) : std::nullopt;
}

Trace Samples::trace_to_target(Budget& budget) {
  Trace trace;
  const Sample* sample = &samples_[hit_.value()];
  for (; sample->parent; sample = &samples_[*sample->parent]) trace.steps.push_back(sample->step);
  std::ranges::reverse(trace.steps);
  trace.start = *sample->point;

  constexpr size_t kEffort = 30'000'000;  // In operations.
  size_t spent = 0;
  for (size_t count = trace.steps.size() / 2; count > 0; count /= 2) {
    for (size_t first = 0; first < trace.steps.size() && spent < kEffort && !budget.exhausted();) {
      spent += trace.steps.size() * outlook_.size();
      if (std::optional<Trace> shorter = without(trace, first, count)) {
        trace = std::move(*shorter);
      } else {
        first += count;
      }
    }
  }
  return trace;
}

}  // namespace kr::reach
