// A run of a world, which grows and shrinks a step at a time. Every run that it holds can be timed.
#pragma once

#include <unordered_map>

#include "language/evaluate/stepper.hpp"
#include "runs/walk/timing.hpp"

namespace kr::walk {

using core::Int;
using evaluate::Instance;

// Whether a run can go on for ever by repeating its last steps, or by resting.
struct Closure {
  bool endless = false;
  std::optional<Instance> neglected{};  // If not, a step that fairness or a deadline would have it take.
  std::vector<Millis> times{};          // If so, when each state is entered, and how long a round then takes.
  Millis round_time = 0;
};

// It has the stepper to itself, and leaves it in the first initial state.
class Walker {
 public:
  enum class Outcome { Taken, Disabled, Halted, Late };  // Halted by a scope limit or an error.

  explicit Walker(evaluate::Stepper& stepper);
  ~Walker();
  Walker(const Walker&) = delete;
  Walker& operator=(const Walker&) = delete;

  evaluate::Stepper& stepper;

  void start(size_t initial);
  // Unless it is taken, nothing has changed.
  Outcome take(Instance instance);
  void back_to(size_t steps);

  [[nodiscard]] size_t initial() const { return initial_; }
  [[nodiscard]] const std::vector<Instance>& steps() const { return steps_; }
  [[nodiscard]] size_t size() const { return steps_.size(); }
  [[nodiscard]] const std::vector<Millis>& times() const { return timing_.times(); }
  // After a Late, the enabled actions whose deadlines stand in the way.
  [[nodiscard]] std::vector<Instance> due_first() const;
  // The earliest that an enabled action's wait can be over.
  Millis ready_at(Instance instance);
  [[nodiscard]] bool has_deadline(size_t state) const;
  [[nodiscard]] bool has_waits(size_t from) const;
  // The states of the run, this one last, that have the same hash as this one.
  [[nodiscard]] const std::vector<size_t>& visits() const { return visits_.at(moments_.back().hash); }

  // From `size()`, it asks about rest.
  Closure close(size_t from);
  // Of the run's first steps.
  [[nodiscard]] Timing timing_of(size_t steps) const;
  // Puts the stepper in each state from this one to the last in turn. A visit must leave it where it was.
  void revisit(size_t from, const std::function<void(size_t state)>& visit);

 private:
  struct Moment {
    std::uint64_t hash;
    Timing::Running running;
    int left_by = -1;
    Millis waited = 0;
  };

  int clock_of(Instance instance);
  void arrive();
  std::optional<Instance> neglected(size_t from);
  Closure pace(size_t from);

  size_t initial_ = 0;
  std::vector<Instance> steps_;
  std::vector<Moment> moments_;
  std::unordered_map<std::uint64_t, std::vector<size_t>> visits_;
  Timing timing_{Timing::Running{}};
  std::map<Instance, int> clocks_;
  std::vector<Instance> clocked_;
};

}  // namespace kr::walk
