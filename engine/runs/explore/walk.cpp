#include "runs/explore/walk.hpp"

#include <fmt/core.h>

#include "runs/walk/narrate.hpp"

namespace kr::explore {

trace::Timeline Walk::timeline(size_t steps) {
  const size_t here = place();
  const Millis waited = waited_;
  go_to(steps);
  const auto is_background = [&](Instance, const std::vector<evaluate::Write>&) {
    return steps_[stepper().steps()].is_background;
  };
  trace::Timeline told = walk::narrate(walker_, {{.steps = steps, .times = times_}}, is_background).front();
  go_to(here);
  waited_ = waited;
  return told;
}

std::vector<Instance> Walk::enabled() const {
  constexpr size_t kMostOfOne = 100'000;
  std::vector<Instance> found;
  for (int family = 0; family < std::ssize(stepper().families()); ++family) {
    const size_t most = found.size() + kMostOfOne;
    stepper().each_enabled(family, [&](Instance instance, std::span<const core::Int>) {
      found.push_back(instance);
      return found.size() < most;
    });
  }
  return found;
}

Millis Walk::left_of(Millis bound, size_t since) const {
  return bound >= kUnbounded ? kUnbounded : std::max(Millis{0}, bound - (now() - times_[since]));
}

std::vector<Walk::Choice> Walk::timed_choices() const {
  std::vector<Choice> choices;
  for (const auto& [instance, since, within] : walker_.clocks())
    choices.push_back({instance, left_of(stepper().wait(instance).after, since), left_of(within, since)});
  return choices;
}

Walk::Choice Walk::choice(Instance enabled) const {
  const std::vector<Choice> timed = timed_choices();
  const auto found = std::ranges::find(timed, enabled, &Choice::instance);
  return found == timed.end() ? Choice{enabled, 0, kUnbounded} : *found;
}

std::optional<Walk::Choice> Walk::most_urgent() const {
  const std::vector<Choice> timed = timed_choices();
  const auto first = std::ranges::min_element(timed, {}, &Choice::due_in);
  return first == timed.end() || first->due_in == kUnbounded ? std::nullopt : std::optional(*first);
}

std::string Walk::describe_deadline(const Choice& due) const {
  return fmt::format("{} is due {}", stepper().label(due.instance).id,
                     due.due_in == 0 ? "now" : "within " + format_duration(due.due_in));
}

std::string Walk::hindrance(const Choice& choice) const {
  if (const std::optional<Choice> due = most_urgent(); due && due->due_in < choice.ready_in)
    return fmt::format("it must wait another {}, but {}", format_duration(choice.ready_in), describe_deadline(*due));
  const evaluate::Ending ending = stepper().take(choice.instance);
  if (ending.kind != evaluate::Ending::Kind::Done) return replay::why_halted(ending);
  stepper().undo();
  return {};
}

bool Walk::follows_run(const Choice& choice) const {
  return place() < length() && steps_[place()].instance == choice.instance &&
         times_[place() + 1] == now() + choice.ready_in;
}

void Walk::take(const Choice& choice) {
  if (follows_run(choice)) return go_to(place() + 1);
  const Millis time = now() + choice.ready_in;
  std::string why = hindrance(choice);
  if (why.empty()) {
    const walk::Walker::Outcome outcome = walker_.take(choice.instance, time == times_[place()]);
    if (outcome != walk::Walker::Outcome::Taken) why = replay::obstacle_to(walker_, choice.instance, outcome).why;
  }
  if (!why.empty())
    refuse("cannot-step", fmt::format("{} cannot be taken: {}", stepper().label(choice.instance).id, why));
  steps_.resize(place() - 1);
  times_.resize(place());
  steps_.push_back({choice.instance});
  times_.push_back(time);
  waited_ = 0;
}

void Walk::wait(Millis time) {
  if (const std::optional<Choice> due = most_urgent(); due && due->due_in < time) {
    refuse("cannot-wait", fmt::format("{} cannot pass: {}", format_duration(time), describe_deadline(*due)), {},
           "take that step first, or one that disables it");
  }
  if (time > kLongestDuration - now())
    refuse("cannot-wait", "a run cannot last longer than " + format_duration(kLongestDuration));
  waited_ += time;
}

void Walk::go_to(size_t place) {
  walker_.back_to(place);
  for (size_t step = walker_.size(); step < place; ++step) {
    if (walker_.take(steps_[step].instance, times_[step + 1] == times_[step]) != walk::Walker::Outcome::Taken)
      throw InternalError("a step of the run cannot be taken again");
  }
  waited_ = 0;
}

void Walk::restart(size_t initial) {
  walker_.start(initial);
  steps_.clear();
  times_ = {0};
  waited_ = 0;
}

replay::Followed Walk::follow(const trace::Timeline& trace, Budget& budget) {
  const size_t initial = walker_.initial();
  const size_t here = place();
  replay::Followed followed;
  try {
    followed = replay::follow(walker_, replay::script_of(stepper(), trace), budget);
  } catch (...) {
    walker_.start(initial);
    go_to(here);
    throw;
  }
  steps_.clear();
  for (const std::optional<size_t> recorded : followed.recorded)
    steps_.push_back({walker_.steps()[steps_.size()], recorded && trace.steps[*recorded].background});
  times_ = walker_.times();
  // From here on the times are given, and the walker has nothing to guess.
  walker_.back_to(0);
  go_to(length());
  return followed;
}

}  // namespace kr::explore
