#include "runs/explore/walk.hpp"

#include <fmt/core.h>

#include <map>

#include "runs/replay/obstacle.hpp"

namespace kr::explore {

Walk::Walk(const core::Model& model, core::Run run) : model_(&model), run_(std::move(run)), place_(length()) {
  if (!core::replay(model, run_)) throw InternalError("the model does not have the run that is to be stepped through");
  find_choices();
}

core::Run Walk::so_far() const {
  core::Run run = run_;
  run.actions.resize(place_);
  run.times.resize(place_);
  run.states.resize(place_ + 1);
  return run;
}

void Walk::find_choices() {
  std::map<size_t, core::Evaluator> evaluators;
  const auto value_at = [&](size_t place, core::Expr expr) {
    if (!evaluators.contains(place)) evaluators[place] = core::evaluator(model_->pool, run_.states[place]);
    return evaluators[place](expr);
  };
  choices_.clear();
  for (int index = 0; index < std::ssize(model_->actions); ++index) {
    const core::Action& action = model_->actions[index];
    if (value_at(place_, action.guard) == 0) continue;
    size_t since = place_;
    while (model_->timed(action) && since > 0 && run_.actions[since - 1] != index &&
           value_at(since - 1, action.guard) != 0)
      --since;
    const auto left_of = [&](Millis bound) {
      return bound >= kUnbounded ? kUnbounded : std::max(Millis{0}, bound - (now() - entered(since)));
    };
    choices_.push_back({index, left_of(value_at(place_, action.after)), left_of(value_at(place_, action.within))});
  }
}

const Walk::Choice* Walk::choice(int action) const {
  const auto found = std::ranges::find(choices_, action, &Choice::action);
  return found == choices_.end() ? nullptr : &*found;
}

const Walk::Choice* Walk::most_urgent() const {
  const auto first = std::ranges::min_element(choices_, {}, &Choice::due_in);
  return first == choices_.end() || first->due_in == kUnbounded ? nullptr : &*first;
}

std::string Walk::describe_deadline(const Choice& due) const {
  return fmt::format("{} is due {}", model_->actions[due.action].id,
                     due.due_in == 0 ? "now" : "within " + format_duration(due.due_in));
}

std::string Walk::hindrance(const Choice& choice) const {
  if (const Choice* due = most_urgent(); due != nullptr && due->due_in < choice.ready_in)
    return fmt::format("it must wait another {}, but {}", format_duration(choice.ready_in), describe_deadline(*due));
  if (core::evaluator(model_->pool, state())(model_->actions[choice.action].fires) == 0)
    return replay::why_halted(*model_, choice.action, state()).why;
  return {};
}

core::Run Walk::extended_by(const Choice& choice) const {
  core::Run run = so_far();
  const core::Action& action = model_->actions[choice.action];
  const bool fires = core::evaluator(model_->pool, state())(action.fires) != 0;
  run.actions.push_back(choice.action);
  run.times.push_back(now() + choice.ready_in);
  run.states.push_back(fires ? model_->successor(state(), action) : state());
  return run;
}

bool Walk::follows_run(const Choice& choice) const {
  return place_ < length() && run_.actions[place_] == choice.action && run_.times[place_] == now() + choice.ready_in;
}

void Walk::take(Choice choice) {
  if (const std::string why = hindrance(choice); !why.empty())
    refuse("cannot-step", fmt::format("{} cannot be taken: {}", model_->actions[choice.action].id, why));
  if (!follows_run(choice)) run_ = extended_by(choice);
  go_to(place_ + 1);
}

void Walk::wait(Millis time) {
  if (const Choice* due = most_urgent(); due != nullptr && due->due_in < time) {
    refuse("cannot-wait", fmt::format("{} cannot pass: {}", format_duration(time), describe_deadline(*due)), {},
           "take that step first, or one that disables it");
  }
  if (time > kLongestDuration - now())
    refuse("cannot-wait", "a run cannot last longer than " + format_duration(kLongestDuration));
  waited_ += time;
  find_choices();
}

void Walk::go_to(size_t place) {
  place_ = place;
  waited_ = 0;
  find_choices();
}

}  // namespace kr::explore
