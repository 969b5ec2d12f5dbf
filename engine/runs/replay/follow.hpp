// From the steps of a saved trace to a run of today's model.
//
// The steps are taken as recorded if they can be, at fresh times. If not, it tries adding the steps that the model
// leaves no choice about: one whose deadline would be missed, or one at which a process waits on its way to the next
// recorded step.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/budget.hpp"
#include "runs/replay/obstacle.hpp"
#include "runs/replay/script.hpp"

namespace kr::replay {

struct Followed {
  // Which of the trace's steps each of the run's is; none if it was added.
  std::vector<std::optional<size_t>> recorded{};
  std::optional<size_t> loop_start{};  // Where the trace's loop begins in the run, if it took every step.
  std::optional<Obstacle> obstacle{};  // Why it goes no further. A missing action beats any other reason.
  std::optional<Obstacle> detour{};    // If steps were added, what stopped the trace without them.
};

// It leaves the walker with the run, as far as that goes. A loop is gone round once. Where there is a choice, of
// initial states or of places for an added step, it prefers a run that takes every step and is `wanted`. Throws
// Stopped.
Followed follow(walk::Walker& walker, const Script& script, Budget& budget,
                const std::function<bool(const Followed&)>& wanted = {});

}  // namespace kr::replay
