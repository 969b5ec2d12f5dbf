// A run that is made by hand, and a place in it, where it keeps the stepper. Time is concrete: each step is taken as
// early as it can be, unless the user has let more pass.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runs/replay/follow.hpp"

namespace kr::explore {

using walk::Instance;

class Walk {
 public:
  // An enabled action. Both times count from now.
  struct Choice {
    Instance instance;
    Millis ready_in;
    Millis due_in;
  };

  explicit Walk(evaluate::Stepper& stepper) : walker_(stepper) {}

  [[nodiscard]] evaluate::Stepper& stepper() const { return walker_.stepper; }
  [[nodiscard]] size_t place() const { return walker_.size(); }  // How many steps are behind it.
  [[nodiscard]] size_t length() const { return steps_.size(); }
  [[nodiscard]] Millis now() const { return times_[place()] + waited_; }
  [[nodiscard]] bool has_waited() const { return waited_ > 0; }
  // Of its first steps.
  trace::Timeline timeline(size_t steps);

  // In order. Of an action that has more than a hundred thousand, only those.
  [[nodiscard]] std::vector<Instance> enabled() const;
  [[nodiscard]] Choice choice(Instance enabled) const;
  // Those that have a wait or a deadline.
  [[nodiscard]] std::vector<Choice> timed_choices() const;
  // The one whose deadline comes first, if any has one.
  [[nodiscard]] std::optional<Choice> most_urgent() const;
  // Why it cannot be the next step, or nothing if it can.
  [[nodiscard]] std::string hindrance(const Choice& choice) const;
  // Whether the step is the very one that comes next in the run.
  [[nodiscard]] bool follows_run(const Choice& choice) const;

  // These two throw InputError. A step that leaves the run drops what was ahead.
  void take(const Choice& choice);
  void wait(Millis time);
  void go_to(size_t place);
  void restart(size_t initial);
  // To the end of as much of the trace as can be followed. If it throws, nothing has changed.
  replay::Followed follow(const trace::Timeline& trace, Budget& budget);

 private:
  struct Step {
    Instance instance;
    bool is_background = false;
  };

  [[nodiscard]] std::string describe_deadline(const Choice& due) const;
  [[nodiscard]] Millis left_of(Millis bound, size_t since) const;

  walk::Walker walker_;
  std::vector<Step> steps_;
  std::vector<Millis> times_{0};  // When each state is entered.
  Millis waited_ = 0;             // Since it entered this state.
};

}  // namespace kr::explore
