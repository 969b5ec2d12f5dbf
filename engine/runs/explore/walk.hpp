// A run that is made by hand, and a place in it. Time is concrete: each step is taken as early as it can be, unless the
// user has let more pass.
#pragma once

#include "core/model.hpp"

namespace kr::explore {

class Walk {
 public:
  // An enabled action. Both times count from now.
  struct Choice {
    int action;
    Millis ready_in;
    Millis due_in;
  };

  // At the end of `run`, which needs its times.
  explicit Walk(const core::Model& model, core::Run run = {});

  [[nodiscard]] const core::Run& whole() const { return run_; }
  [[nodiscard]] core::Run so_far() const;
  [[nodiscard]] size_t place() const { return place_; }  // How many steps are behind it.
  [[nodiscard]] size_t length() const { return run_.actions.size(); }
  [[nodiscard]] Millis now() const { return entered(place_) + waited_; }
  [[nodiscard]] bool has_waited() const { return waited_ > 0; }
  [[nodiscard]] const core::State& state() const { return run_.states[place_]; }
  [[nodiscard]] const core::State& before() const { return run_.states[place_ > 0 ? place_ - 1 : 0]; }

  [[nodiscard]] const std::vector<Choice>& choices() const { return choices_; }
  [[nodiscard]] const Choice* choice(int action) const;
  // The one whose deadline comes first, if any has one.
  [[nodiscard]] const Choice* most_urgent() const;
  // Why it cannot be the next step, or nothing if it can.
  [[nodiscard]] std::string hindrance(const Choice& choice) const;
  // The run so far and then this step, whether or not it can be taken.
  [[nodiscard]] core::Run extended_by(const Choice& choice) const;

  // Whether the step is the very one that comes next in the run.
  [[nodiscard]] bool follows_run(const Choice& choice) const;
  // These two throw InputError. A step that leaves the run drops what was ahead.
  void take(Choice choice);
  void wait(Millis time);
  void go_to(size_t place);

 private:
  [[nodiscard]] Millis entered(size_t place) const { return place == 0 ? 0 : run_.times[place - 1]; }
  [[nodiscard]] std::string describe_deadline(const Choice& due) const;
  void find_choices();

  const core::Model* model_;
  core::Run run_;
  size_t place_;
  Millis waited_ = 0;  // Since it entered this state.
  std::vector<Choice> choices_;
};

}  // namespace kr::explore
