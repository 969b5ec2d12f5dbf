#include "runs/walk/walker.hpp"

namespace kr::walk {

Walker::Walker(evaluate::Stepper& stepper) : stepper(stepper) { start(0); }

Walker::~Walker() { stepper.start(0); }

void Walker::start(size_t initial) {
  stepper.start(initial);
  initial_ = initial;
  steps_.clear();
  moments_.clear();
  visits_.clear();
  arrive();
  timing_ = Timing(moments_[0].running);
}

int Walker::clock_of(Instance instance) {
  if (!stepper.families()[instance.family].timed) return -1;
  const auto [entry, fresh] = clocks_.try_emplace(instance, clocked_.size());
  if (fresh) clocked_.push_back(instance);
  return entry->second;
}

void Walker::arrive() {
  Moment moment{stepper.hash(), {}};
  for (int family = 0; family < std::ssize(stepper.families()); ++family) {
    if (!stepper.families()[family].timed) continue;
    stepper.each_enabled(family, [&](Instance instance, std::span<const Int>) {
      moment.running.emplace_back(clock_of(instance), stepper.wait(instance).within);
      return true;
    });
  }
  visits_[moment.hash].push_back(moments_.size());
  moments_.push_back(std::move(moment));
}

Walker::Outcome Walker::take(Instance instance) {
  if (!stepper.is_enabled(instance)) return Outcome::Disabled;
  Moment& moment = moments_.back();
  moment.left_by = clock_of(instance);
  moment.waited = stepper.wait(instance).after;
  if (!timing_.leave(moment.left_by, moment.waited)) return Outcome::Late;
  if (stepper.take(instance).kind != evaluate::Ending::Kind::Done) {
    timing_.back();
    return Outcome::Halted;
  }
  steps_.push_back(instance);
  arrive();
  timing_.enter(moments_.back().running);
  return Outcome::Taken;
}

void Walker::back_to(size_t steps) {
  for (; steps_.size() > steps; steps_.pop_back()) {
    stepper.undo();
    timing_.back();
    visits_[moments_.back().hash].pop_back();
    moments_.pop_back();
  }
}

std::vector<Instance> Walker::due_first() const {
  std::vector<Instance> due;
  for (const Timing::Bound& bound : timing_.conflict()) {
    if (bound.is_deadline && bound.until == size()) due.push_back(clocked_[bound.action]);
  }
  return due;
}

Millis Walker::ready_at(Instance instance) {
  return timing_.enabled_at(clock_of(instance)) + stepper.wait(instance).after;
}

bool Walker::has_deadline(size_t state) const {
  return std::ranges::any_of(moments_[state].running, [](const auto& clock) { return clock.second < kUnbounded; });
}

bool Walker::has_waits(size_t from) const {
  return std::ranges::any_of(std::span(moments_).subspan(from, size() - from),
                             [](const Moment& moment) { return moment.waited > 0; });
}

Timing Walker::timing_of(size_t steps) const {
  Timing timing(moments_[0].running);
  for (size_t step = 0; step < steps; ++step) {
    timing.leave(moments_[step].left_by, moments_[step].waited);
    timing.enter(moments_[step + 1].running);
  }
  return timing;
}

void Walker::revisit(size_t from, const std::function<void(size_t)>& visit) {
  while (stepper.steps() > from) stepper.undo();
  for (size_t state = from; state <= size(); ++state) {
    visit(state);
    if (state < size()) stepper.take(steps_[state]);
  }
}

// A deadline that the loop neither meets nor calls off counts as missed, even if it runs in only some of its states.
std::optional<Instance> Walker::neglected(size_t from) {
  const std::set<Instance> taken(steps_.begin() + static_cast<Int>(from), steps_.end());
  const size_t states = size() - from + 1;
  std::map<Instance, size_t> enabled_in;
  std::set<Instance> pressed;
  std::optional<Instance> found;
  const auto note = [&](Instance instance, std::span<const Int>) {
    if (taken.contains(instance)) return true;
    const core::Fairness fairness = stepper.families()[instance.family].fairness;
    if (stepper.wait(instance).within < kUnbounded) pressed.insert(instance);
    const bool throughout = ++enabled_in[instance] == states;
    if (fairness == core::Fairness::Strong ||
        (throughout && (fairness == core::Fairness::Weak || pressed.contains(instance))))
      found = instance;
    return !found;
  };
  revisit(from, [&](size_t) {
    for (int family = 0; family < std::ssize(stepper.families()) && !found; ++family) {
      const evaluate::Family& each = stepper.families()[family];
      if (each.timed || each.fairness != core::Fairness::None) stepper.each_enabled(family, note);
    }
  });
  return found;
}

// No clock that matters is older than a round. So if the third round can be the second over again, so can every other.
Closure Walker::pace(size_t from) {
  const size_t length = size() - from;
  Timing timing = timing_;
  for (size_t step = 0; step < 2 * length; ++step) {
    const size_t state = from + step % length;
    if (!timing.leave(moments_[state].left_by, moments_[state].waited)) return {};
    timing.enter(moments_[state + 1].running);
  }
  const Millis period = timing.times().back() - timing.times()[size() + length];
  if (period <= 0 || !timing.can_repeat(size() + length, length, period)) return {};
  return {true, {}, {timing.times().begin(), timing.times().begin() + std::ssize(moments_)}, period};
}

// A loop with no waits can be gone round in no time, and time can pass between rounds in a state with nothing due at
// once. search/temporal/fairness.hpp has the argument.
Closure Walker::close(size_t from) {
  if (!stepper.changes(from, size()).empty()) return {};
  if (const std::optional<Instance> instance = neglected(from)) return {.neglected = instance};
  if (has_waits(from)) return pace(from);
  const auto lets_time_pass = [](const Moment& moment) {
    return std::ranges::all_of(moment.running, [](const auto& clock) { return clock.second > 0; });
  };
  if (std::ranges::none_of(std::span(moments_).subspan(from), lets_time_pass)) return {};
  return {true, {}, times()};
}

}  // namespace kr::walk
