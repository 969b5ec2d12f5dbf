// From the steps of a saved trace to a run of today's model.
//
// The steps are taken as recorded if they can be, at fresh times. If not, it tries adding the steps that the model
// leaves no choice about: one whose deadline would be missed, or one at which a process waits on its way to the next
// recorded step. Whatever it returns is a run of the model, with timestamps from Z3.
#pragma once

#include <functional>

#include "base/budget.hpp"
#include "check/trace/timeline.hpp"
#include "runs/replay/obstacle.hpp"

namespace kr::replay {

struct Followed {
  core::Run run;  // With its states and times, as far as it goes. A loop is gone round once, and not marked.
  std::vector<std::optional<size_t>>
      recorded;                      // Which of the trace's steps each of the run's is; none if it was added.
  std::optional<size_t> loop_start;  // Where the trace's loop begins in the run, if it took every step.
  std::optional<Obstacle> obstacle;  // Why it goes no further. A missing action beats any other reason.
  std::optional<Obstacle> detour;    // If steps were added, what stopped the trace without them.
};

// The initial states that agree with the trace's `start`. A name in it that is no variable is passed over.
std::vector<int> starts_of(const core::Model& model, const trace::Timeline& timeline);

// The model's action for each step, or -1 if it has none.
std::vector<int> actions_of(const core::Model& model, const trace::Timeline& timeline);

// Under these, a trace from a reduced search gets back the steps that time forces on the parts left out.
std::vector<int> every_clock(const core::Model& model);

// Under the clocks of the `clocked` actions. Where there is a choice, of initial states or of places for an added step,
// it prefers a run that takes every step and is `wanted`; that run has its states, but no times yet. Throws Stopped.
Followed follow(const core::Model& model, const trace::Timeline& timeline, const std::vector<int>& clocked,
                Budget& budget, const std::function<bool(const Followed&)>& wanted = {});

}  // namespace kr::replay
