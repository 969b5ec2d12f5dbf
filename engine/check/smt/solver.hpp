// Z3 as a second opinion. It reads the core form through an encoding of its own, and trusts nothing that the search or
// the evaluator worked out. All of it may throw Stopped.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "core/model.hpp"
#include "core/valuations.hpp"

namespace kr::smt {

class Encoding;

// Timestamps for a run, or the reason why there are none.
struct Schedule {
  std::vector<Millis> times;
  std::vector<int> conflict;  // Families of actions whose clocks rule the run out. None of them can be spared.

  Millis round_time = 0;
  bool unsettled = false;  // A loop neither failed nor fell into a rhythm, and the conflict is just all its clocks.

  [[nodiscard]] bool fits() const { return conflict.empty(); }
};

// That a run has timestamps costs less to show than which are the earliest.
enum class Times { Earliest, Unwanted };

class Solver {
 public:
  Solver(const core::Model& model, Budget& budget);
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  // Whether the run starts in an initial state and each state follows from the one before. Time aside.
  bool follows(const core::Run& run);
  // With `old` in the state before the last, if there is one.
  bool true_at_end(core::Expr condition, const core::Run& run);

  // The value of each expression in each of the run's states.
  std::vector<std::vector<core::Int>> values(const std::vector<core::Expr>& exprs, const core::Run& run);
  // Whether the condition is true across each of the run's steps.
  std::vector<bool> true_across(core::Expr condition, const core::Run& run);

  // The earliest times under the clocks of `clocked` actions. A conflict does without a family if it can, and tries
  // those at the front of `spare_first` first. A loop has to be able to repeat for ever.
  Schedule schedule(const core::Run& run, const std::vector<int>& clocked, const std::vector<int>& spare_first,
                    Times times = Times::Earliest);

  // Whether `condition` is true in every row.
  bool true_in_all(core::Expr condition, const core::Valuations& table);
  // Whether it is true whatever values the slots have, now and before the step. False may mean "unknown".
  bool is_valid(core::Expr condition);
  // Whether a step invariant is true across this action from any state at all. False may mean "unknown".
  bool preserves(const core::Action& action, core::Expr condition);

 private:
  template <class Work>
  auto guarded(Work work);

  const core::Model& model_;
  Budget& budget_;
  std::unique_ptr<Encoding> encoding_;
};

}  // namespace kr::smt
