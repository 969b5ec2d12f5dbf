#include "runs/walk/walker.hpp"

#include <fmt/core.h>

namespace kr::walk {
namespace {

constexpr const char* kNoPace = "no pace was found at which its loop repeats, and no reason why it cannot";

}  // namespace

Walker::Walker(evaluate::Stepper& stepper, Scope scope) : stepper(stepper), scope_(std::move(scope)) { start(0); }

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
  if (!stepper.families()[instance.family].timed || !is_in_scope(instance)) return -1;
  const auto [entry, fresh] = clocks_.try_emplace(instance, clocked_.size());
  if (fresh) clocked_.push_back(instance);
  return entry->second;
}

void Walker::arrive() {
  Moment moment{stepper.hash(), {}};
  for (int family = 0; family < std::ssize(stepper.families()); ++family) {
    if (!stepper.families()[family].timed) continue;
    stepper.each_enabled(family, [&](Instance instance, std::span<const Int>) {
      if (is_in_scope(instance)) moment.running.emplace_back(clock_of(instance), stepper.wait(instance).within);
      return true;
    });
  }
  visits_[moment.hash].push_back(moments_.size());
  moments_.push_back(std::move(moment));
}

Walker::Outcome Walker::take(Instance instance, bool at_once) {
  if (!stepper.is_enabled(instance)) return Outcome::Disabled;
  Moment& moment = moments_.back();
  moment.left_by = clock_of(instance);
  moment.waited = moment.left_by < 0 ? 0 : stepper.wait(instance).after;
  moment.at_once = at_once;
  if (!timing_.leave(moment.left_by, moment.waited, at_once)) return Outcome::Late;
  halt_ = {stepper.take(instance)};
  try {
    if (halt_.ending.kind == evaluate::Ending::Kind::Done) arrive();
  } catch (const InputError& error) {
    halt_ = {{evaluate::Ending::Kind::Failed, error.diagnostic().message, error.diagnostic().span}, true};
    stepper.undo();
  }
  if (halt_.ending.kind != evaluate::Ending::Kind::Done) {
    timing_.back();
    return Outcome::Halted;
  }
  steps_.push_back(instance);
  timing_.enter(moments_.back().running);
  return Outcome::Taken;
}

// The stepper is further back than the run if a visit has thrown.
void Walker::back_to(size_t steps) {
  while (stepper.steps() > steps) stepper.undo();
  for (; steps_.size() > steps; steps_.pop_back()) {
    timing_.back();
    visits_[moments_.back().hash].pop_back();
    moments_.pop_back();
  }
}

std::vector<Walker::Clock> Walker::clocks() const {
  std::vector<Clock> clocks;
  for (const auto& [action, within] : moments_.back().running)
    clocks.push_back({clocked_[action], timing_.since(action).value(), within});
  return clocks;
}

std::vector<evaluate::Write> Walker::changes_since(size_t state) const {
  std::vector<evaluate::Write> changes = stepper.changes(state, size());
  if (scope_.has_cell) std::erase_if(changes, std::not_fn(scope_.has_cell));
  return changes;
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
    timing.leave(moments_[step].left_by, moments_[step].waited, moments_[step].at_once);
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

Walker::Neglect Walker::neglect(size_t from, bool fair) {
  const std::set<Instance> taken(steps_.begin() + static_cast<Int>(from), steps_.end());
  const size_t states = size() - from + 1;
  std::map<Instance, size_t> enabled_in;
  Neglect found;
  const auto note = [&](Instance instance, std::span<const Int>) {
    if (taken.contains(instance) || !is_in_scope(instance)) return true;
    const core::Fairness fairness = fair ? stepper.families()[instance.family].fairness : core::Fairness::None;
    if (stepper.wait(instance).within < kUnbounded) found.pressed[instance].push_back(stepper.steps());
    const bool throughout = ++enabled_in[instance] == states;
    if (fairness == core::Fairness::Strong || (throughout && fairness == core::Fairness::Weak))
      found.instance = instance;
    return !found.instance;
  };
  revisit(from, [&](size_t) {
    for (int family = 0; family < std::ssize(stepper.families()) && !found.instance; ++family) {
      const evaluate::Family& each = stepper.families()[family];
      if (each.timed || (fair && each.fairness != core::Fairness::None)) stepper.each_enabled(family, note);
    }
  });
  std::erase_if(found.pressed, [&](const auto& entry) { return enabled_in[entry.first] < states; });
  return found;
}

// No clock that matters is older than a round. So if the third round can be the second over again, so can every other.
Closure Walker::pace(size_t from) {
  const size_t length = size() - from;
  Timing timing = timing_;
  for (size_t step = 0; step < 2 * length; ++step) {
    const size_t state = from + step % length;
    if (!timing.leave(moments_[state].left_by, moments_[state].waited, moments_[state].at_once))
      return {.flaw = {"its loop cannot repeat within its time bounds", !timing.has_guessed()}};
    timing.enter(moments_[state + 1].running);
  }
  const Millis period = timing.times().back() - timing.times()[size() + length];
  if (period <= 0 || !timing.can_repeat(size() + length, length, period)) return {.flaw = {kNoPace, false}};
  return {true, {}, {timing.times().begin(), timing.times().begin() + std::ssize(moments_)}, period};
}

// Time can pass for ever if the loop has a state in which nothing is due at once, and no deadline runs that the loop
// neither meets nor calls off. Without waits, a round then takes no time, and time passes in that state between rounds.
// search/temporal/fairness.hpp has the argument.
Closure Walker::close(size_t from, bool fair) {
  if (const std::vector<evaluate::Write> changes = changes_since(from); !changes.empty()) {
    const auto& [column, cell, before, after] = changes.front();
    return {.flaw = {fmt::format("its loop does not close: {} goes from {} to {}", stepper.name_of(*column, cell),
                                 stepper.spell(column->type, before), stepper.spell(column->type, after))}};
  }
  const auto held_up_by = [&](Instance instance, const char* why) {
    const char* opening = from == size() ? "it is not at rest" : "its loop cannot go on for ever";
    return Closure{.neglected = instance, .flaw = {fmt::format("{}: {} {}", opening, stepper.label(instance).id, why)}};
  };
  const auto [neglected, pressed] = neglect(from, fair);
  if (neglected) return held_up_by(*neglected, "has to happen sooner or later");
  std::map<size_t, Instance> stopping_time;
  for (const auto& [instance, states] : pressed) {
    for (const size_t state : states) stopping_time.try_emplace(state, instance);
  }
  for (size_t state = from; state <= size(); ++state) {
    for (const auto& [action, within] : moments_[state].running) {
      if (within <= 0) stopping_time.try_emplace(state, clocked_[action]);
    }
  }
  if (stopping_time.size() > size() - from) return held_up_by(stopping_time.at(from), "has a deadline");
  if (!has_waits(from)) return {true, {}, times()};
  Closure paced = pressed.empty() ? pace(from) : Closure{.neglected = pressed.begin()->first, .flaw = {kNoPace, false}};
  return paced.endless || !scope_.pace ? paced : scope_.pace(*this, from);
}

}  // namespace kr::walk
