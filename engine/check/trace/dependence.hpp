// Which earlier steps something depends on, by experiment: it depends on a step if it goes otherwise once what that
// step changed is put back. A cache only passes changes on, so its copy of one counts as the original step's.
#pragma once

#include <functional>
#include <map>

#include "check/trace/timeline.hpp"
#include "core/model.hpp"

namespace kr::trace {

// The changes of a run so far.
class Ledger {
 public:
  using Cell = std::pair<int, core::Int>;  // A variable, and a place in it.
  using Values = std::map<Cell, core::Int>;

  // The experiments grow with the square of the steps, so a run with more than this has no dependence recorded.
  static constexpr size_t kMostSteps = 300;

  // In the order of the run. A change that is no step's doing, or of no interest, has no author.
  void note(Cell cell, core::Int before, core::Int after, bool bookkeeping, std::optional<size_t> author);

  // The authors for which `matters` is true of the values that they replaced.
  [[nodiscard]] std::vector<size_t> causes(const std::function<bool(const Values&)>& matters) const;

 private:
  struct Account {
    core::Int first;
    core::Int now;
    bool bookkeeping;
    std::map<core::Int, size_t> replaced_by{};  // For each earlier value, the last step to do so.
  };

  std::map<Cell, Account> accounts_;
};

// The state in which the experiments on the outcome are made. A property may compare the states around the last step,
// so that step is taken again in each.
inline size_t state_for_grounds(size_t steps, bool is_endless) { return is_endless || steps == 0 ? steps : steps - 1; }

// Whether the step that has just been taken is one that keeps an `eventually always` from coming true.
inline bool is_a_relapse(const core::Property& property, bool was_met, bool is_met) {
  return property.claim == core::Claim::EventuallyAlways && !is_met && (was_met || property.of_steps);
}

// Fills in each step's `needs`, and the timeline's `grounds`, for a run that decides this case.
void add_dependence(const core::Model& model, const core::Property& property, const core::Property::Case& decided,
                    const core::Run& run, Timeline& timeline);

}  // namespace kr::trace
