// Time, for the invariants that need it: a clock for each instance of an action that has a bound, and a step in which
// they all advance. Whole milliseconds are enough, because every bound includes its end.
#include "proof/any_size/system.hpp"

namespace kr::any_size {
namespace {

bool is_bounded(const Timing& timing) {
  return !timing.guard.is_false() && (numeral(timing.after) != 0 || numeral(timing.within) != kUnbounded);
}

}  // namespace

// For each instance of each action that has a clock, in the state `now`.
Terms System::for_clocks(const Terms& now,
                         const std::function<Value(const Clock&, const Values&, const Timing&)>& value) {
  Terms all;
  size_t step = 0;
  for_each_recipe([&](const Recipe& recipe) {
    const auto clock = std::ranges::find(clocks, ++step, &Clock::step);
    if (clock == clocks.end()) return;
    machine_.begin(now);
    const Value table = machine_.tabulate(steps[step].types, [&](const Values& binding) {
      machine_.context = machine_.fresh_context();
      const auto scope = enter_instance(recipe, binding);
      return value(*clock, binding, enable(recipe, binding));
    });
    all.insert(all.end(), table.cells.begin(), table.cells.end());
  });
  return all;
}

void System::add_clocks() {
  const Type* duration = machine_.types.basic(Kind::Duration);
  const Term zero = logic.number(0);
  const Terms untimed = state;
  for (size_t step = 1; step < steps.size(); ++step) {
    if (!is_bounded(steps[step].timing)) continue;
    std::string name = "waited_" + steps[step].declared;
    std::ranges::replace(name, '.', '_');
    while (std::ranges::count(clocks, name, &Clock::name) != 0) name += "_";
    clocks.push_back({name, step, translator.allocate(name, steps[step].types, duration)});
  }
  for (size_t i = state.size(); i < translator.cells.size(); ++i) {
    Cell& cell = translator.cells[i];
    cell.clock = true;
    state.push_back(cell.term);
    typed = both(typed, for_all(cell.holes, cell.term >= zero));
    for (Step& step : steps) step.next.push_back(&step == steps.data() ? zero : cell.term);
  }
  const auto first_clock = std::ssize(untimed);
  const auto waited = [&](const Clock& clock, const Values& binding) {
    return machine_.read(machine_.at(clock.place, binding)).scalar();
  };

  // A clock is 0 while its action is disabled, and so when the action becomes enabled.
  for (size_t index = 1; index < steps.size(); ++index) {
    Step& step = steps[index];
    const Terms goes_on = for_clocks(step.next, [&](const Clock& clock, const Values& binding, const Timing& timing) {
      Term taken = logic.truth(clock.step == index);
      for (size_t i = 0; i < binding.size() && clock.step == index; ++i)
        taken = both(taken, logic.equal(binding[i].scalar(), step.arguments[i]));
      return machine_.integer(choose(both(timing.guard, negation(taken)), waited(clock, binding), zero));
    });
    std::ranges::copy(goes_on, step.next.begin() + first_clock);
    const auto own_clock = std::ranges::find(clocks, index, &Clock::step);
    if (own_clock == clocks.end()) continue;
    machine_.begin(state);
    const Term ready = negation(logic.less(waited(*own_clock, arguments_of(step)), step.timing.after));
    step.fails = either(step.guard_fails, both(step.fails, ready));
    step.fires = both(step.fires, ready);
  }
  add_delay(untimed);
}

void System::add_delay(const Terms& untimed) {
  Step delay = blank("time passing");
  const Term length = choose_arguments({machine_.types.basic(Kind::Duration)}, delay)[0].scalar();
  const auto later = [&](const Clock& clock, const Values& binding) {
    return machine_.read(machine_.at(clock.place, binding)).scalar() + length;
  };
  delay.next = untimed;
  std::ranges::copy(for_clocks(state,
                               [&](const Clock& clock, const Values& binding, const Timing& timing) {
                                 return machine_.integer(choose(timing.guard, later(clock, binding), logic.number(0)));
                               }),
                    std::back_inserter(delay.next));
  const Terms overdue = for_clocks(state, [&](const Clock& clock, const Values& binding, const Timing& timing) {
    const Term endless = machine_.is_unbounded({delay.types[0], {timing.within}});
    return machine_.boolean(both(both(timing.guard, negation(endless)), timing.within < later(clock, binding)));
  });
  delay.fires = logic.number(0) < length;
  for (size_t i = 0; i < overdue.size(); ++i) {
    const Cell& cell = translator.cells[untimed.size() + i];
    const Term some = for_some(cell.holes, both(logic.inhabit(cell.holes, cell.leaf.indices), overdue[i]));
    delay.fires = both(delay.fires, negation(some));
  }
  steps.push_back(std::move(delay));
}

std::set<Millis> System::bounds() const {
  std::set<Millis> all;
  for (const Clock& clock : clocks) {
    all.merge(constants_in(steps[clock.step].timing.after));
    all.merge(constants_in(steps[clock.step].timing.within));
  }
  return all;
}

std::set<Millis> constants_in(const Term& bound) {
  if (bound.is_ite()) {
    std::set<Millis> lengths = constants_in(bound.arg(1));
    lengths.merge(constants_in(bound.arg(2)));
    return lengths;
  }
  const Millis length = numeral(bound).value_or(0);
  return length > 0 && length < kUnbounded ? std::set{length} : std::set<Millis>{};
}

}  // namespace kr::any_size
