// A run of a world, which grows and shrinks a step at a time. Every run that it holds can be timed.
#pragma once

#include <unordered_map>

#include "language/evaluate/stepper.hpp"
#include "runs/walk/timing.hpp"

namespace kr::walk {

using core::Int;
using evaluate::Instance;

class Walker;

// Why a run does not show something.
struct Flaw {
  std::string why{};
  bool certain = true;  // False if it could not be told.
};

// Whether a run can go on for ever by repeating its last steps, or by resting.
struct Closure {
  bool endless = false;
  std::optional<Instance> neglected{};  // If not, a step that fairness or a deadline would have it take.
  std::vector<Millis> times{};          // If so, when each state is entered, and how long a round then takes.
  Millis round_time = 0;
  Flaw flaw{};
};

// The part of a model that is held to its clocks, to loop and to be fair. By default, all of it.
struct Scope {
  std::function<bool(Instance)> has_step{};
  std::function<bool(const evaluate::Write&)> has_cell{};
  // Has the last word on a fair loop for which the walker finds no pace.
  std::function<Closure(const Walker&, size_t from)> pace{};
};

// It has the stepper to itself, and leaves it in the first initial state.
class Walker {
 public:
  enum class Outcome { Taken, Disabled, Halted, Late };  // Halted by a scope limit or an error.

  // Of an enabled action that has a wait or a deadline.
  struct Clock {
    Instance instance;
    size_t since;  // A state.
    Millis within;
  };
  struct Halt {
    evaluate::Ending ending;
    bool is_after_step = false;  // The error is in the state that the step leads to.
  };

  explicit Walker(evaluate::Stepper& stepper, Scope scope = {});
  ~Walker();
  Walker(const Walker&) = delete;
  Walker& operator=(const Walker&) = delete;

  evaluate::Stepper& stepper;

  void start(size_t initial);
  // Unless it is taken, nothing has changed. `at_once` is as for Timing::leave.
  Outcome take(Instance instance, bool at_once = false);
  void back_to(size_t steps);

  [[nodiscard]] size_t initial() const { return initial_; }
  [[nodiscard]] const std::vector<Instance>& steps() const { return steps_; }
  [[nodiscard]] size_t size() const { return steps_.size(); }
  [[nodiscard]] const std::vector<Millis>& times() const { return timing_.times(); }
  [[nodiscard]] bool is_in_scope(Instance instance) const { return !scope_.has_step || scope_.has_step(instance); }
  [[nodiscard]] const Timing& timing() const { return timing_; }
  // What a bound of the timing calls its action.
  [[nodiscard]] Instance clocked(int action) const { return clocked_[action]; }
  [[nodiscard]] std::vector<Clock> clocks() const;
  // After a Halted.
  [[nodiscard]] const Halt& halt() const { return halt_; }
  // After a Late, the enabled actions whose deadlines stand in the way.
  [[nodiscard]] std::vector<Instance> due_first() const;
  // The earliest that an enabled action's wait can be over.
  Millis ready_at(Instance instance);
  [[nodiscard]] bool has_deadline(size_t state) const;
  [[nodiscard]] bool has_waits(size_t from) const;
  // The states of the run, this one last, that have the same hash as this one.
  [[nodiscard]] const std::vector<size_t>& visits() const { return visits_.at(moments_.back().hash); }

  // What sets this state apart from that one, within the scope.
  [[nodiscard]] std::vector<evaluate::Write> changes_since(size_t state) const;
  // From `size()`, it asks about rest. Unless `fair`, only a deadline obliges.
  Closure close(size_t from, bool fair = true);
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
    bool at_once = false;
  };
  struct Neglect {
    std::optional<Instance> instance;
    std::map<Instance, std::vector<size_t>> pressed;  // Never taken and always enabled, and with a deadline in these.
  };

  int clock_of(Instance instance);
  void arrive();
  Neglect neglect(size_t from, bool fair);
  Closure pace(size_t from);

  Scope scope_;
  Halt halt_;
  size_t initial_ = 0;
  std::vector<Instance> steps_;
  std::vector<Moment> moments_;
  std::unordered_map<std::uint64_t, std::vector<size_t>> visits_;
  Timing timing_{Timing::Running{}};
  std::map<Instance, int> clocks_;
  std::vector<Instance> clocked_;
};

}  // namespace kr::walk
