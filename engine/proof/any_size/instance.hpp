// The core form at one size, side by side with the encoding for any size.
#pragma once

#include "base/budget.hpp"
#include "check/trace/timeline.hpp"
#include "proof/any_size/grounding.hpp"

namespace kr::any_size {

// If the system has clocks, they become slots and time passes in steps, which is good only for sampling.
class Instance {
 public:
  Instance(System& system, core::Model compiled);

  core::Model model;
  Structure structure;  // Over the model's slots.

  // agreement.cpp
  // Throws InternalError unless the encoding has every initial state, step, bound and error of the core form.
  void confirm_steps(Budget& budget);
  // Throws InternalError if the encoding takes the invariant to hold where the core form does not.
  void confirm_invariant(const Symbol& invariant, Budget& budget);

  // samples.cpp
  // Searches some of the states that are reachable without time, and gives each distinct row of `conditions` there.
  std::vector<std::vector<bool>> sample(const std::vector<std::vector<core::Expr>>& conditions, Budget& budget);

  // Tells one step from a state of this size, whose tables hold constants of `pool`.
  trace::Timeline narrate(const Structure& state, const core::Pool& pool, const Step& step, const Members& arguments);

 private:
  void confirm_start(Budget& budget);
  core::Expr assumptions();
  void tick();

  System& system_;
  std::vector<std::vector<int>> slots_;  // Like the structure's tables.
};

}  // namespace kr::any_size
