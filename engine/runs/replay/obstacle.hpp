// Why a step of a saved trace cannot be taken, in words.
#pragma once

#include "runs/replay/walker.hpp"

namespace kr::replay {

struct Obstacle {
  enum class Kind {
    Missing,  // The model has no such action.
    Start,    // No initial state is like the trace's.
    Guard,
    Timing,
    Limit,  // The step is cut, so the model does not say what would come of it.
    Error,  // The step fails.
  };
  Kind kind{};
  size_t step = 0;  // Into the trace's steps.
  std::string why;
  int action = -1;  // Of a Limit or an Error: the model's, which may be one that had to come first.
};

// If the action is a step of a process that is somewhere else, the slot that says where.
std::optional<int> process_elsewhere(const core::Model& model, const core::Action& action, const core::State& state);
// The steps, enabled or not, at which the process with this slot is waiting. None if it is not running.
std::vector<int> awaited_steps(const core::Model& model, int position, const core::State& state);

std::string why_disabled(const core::Model& model, int action, const core::State& state);
std::string why_late(const core::Model& model, const std::vector<Walker::Bound>& conflict);
// For an action that is enabled and does not fire.
Obstacle why_halted(const core::Model& model, int action, const core::State& state);

}  // namespace kr::replay
