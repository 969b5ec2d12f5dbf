// The earliest times of a run's steps. They are the least solution of bounds on their differences, and there is none if
// these form a cycle. Times that it gives always fit, but where a deadline shrinks it may refuse a run that has some.
#pragma once

#include <functional>

#include "core/model.hpp"

namespace kr::walk {

class Timing {
 public:
  // The actions that have a clock and are enabled, each with its `within`. Any number will do for an action.
  using Running = std::vector<std::pair<int, Millis>>;

  // A wait or a deadline of an action that has been enabled from one state to another.
  struct Bound {
    int action = -1;
    bool is_deadline = false;
    Millis length = 0;
    size_t since = 0;
    size_t until = 0;
  };

  explicit Timing(const Running& at_start) { enter(at_start); }

  // A step is `leave` and then `enter`. If it cannot leave in time, nothing has changed. With `at_once`,
  // it is known that no time need pass in this state, which spares a guess.
  bool leave(int action, Millis after, bool at_once);
  void enter(const Running& running);
  // Takes back the last `leave`, and the `enter` after it, if any.
  void back();

  // After a refusal, the bounds that cannot all be met.
  [[nodiscard]] const std::vector<Bound>& conflict() const { return conflict_; }
  // Whether a deadline has shrunk on the way, so that a refusal may be wrong.
  [[nodiscard]] bool has_guessed() const { return guessed_; }
  // When each state is entered.
  [[nodiscard]] const std::vector<Millis>& times() const { return times_; }
  // The state in which its clock began to run, if that runs.
  [[nodiscard]] std::optional<size_t> since(int action) const;
  [[nodiscard]] Millis enabled_at(int action) const { return times_[since(action).value_or(states_.size() - 1)]; }

  // After either of these it can go neither on nor back.
  // Whether the run can end with this stretch, which must last until its last step or its end.
  bool can_end_with(const core::Run::Stretch& stretch);
  // Whether each state from `first` on can be entered just `period` after the one that is `steps` before it.
  bool can_repeat(size_t first, size_t steps, Millis period);

 private:
  // The time of entering state `to` is at least `gap` after that of the state which has the edge.
  struct Edge {
    size_t to;
    Millis gap;
    Bound bound{};
  };
  struct Clock {
    int action;
    size_t since;
    Millis within;
    Millis laxest;
  };
  struct State {
    std::vector<Clock> clocks;  // By action.
    // Once it has been left.
    int left_by = -1;
    size_t waited_since = 0;
    size_t raised_before = 0;
  };

  bool leave(size_t waited_since, Millis at_least, int action, bool at_once);
  bool require(size_t from, size_t to, Millis gap);
  bool settle(size_t changed);
  void lower_to(size_t raised);

  std::vector<State> states_;
  std::vector<Millis> times_{0};
  std::vector<std::vector<Edge>> edges_{{}};
  std::vector<std::pair<size_t, Millis>> raised_;  // Each state whose time has been put off, with what it was.
  std::vector<Bound> conflict_;
  bool guessed_ = false;
};

// The longest that a wait can last, given that it cannot last for ever. The search begins just past `allowed`.
Millis longest_wait(Millis allowed, const std::function<bool(Millis)>& can_last);

// The longest stretch of `count` steps, at least one, whose first and last fit in a window. Of several, the earliest.
struct Window {
  size_t first;
  size_t last;
};
Window busiest_window(size_t count, const std::function<bool(Window)>& fits);

}  // namespace kr::walk
