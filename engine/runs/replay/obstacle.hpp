// Why a step cannot be taken, in words.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/result.hpp"
#include "runs/walk/walker.hpp"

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
  walk::Instance stopped{};  // Which may be one that had to come first.
  bool certain = true;       // False where the model does not say, or the walker had to guess at the times.
};

// For a step of a process, with a binding that has its indices: the process, and the families of the steps at which it
// is waiting, enabled or not. There are none if it is not running.
struct Station {
  std::string process;
  std::vector<int> families;
};
Station station_of(evaluate::Stepper& stepper, int family, std::span<const core::Int> binding);
// Their names, joined by "or".
std::string steps_at(const evaluate::Stepper& stepper, const Station& station);

// Whether it is a step of a process that is somewhere else.
bool is_elsewhere(evaluate::Stepper& stepper, walk::Instance instance);

std::string why_disabled(evaluate::Stepper& stepper, walk::Instance instance);
std::string why_halted(const evaluate::Ending& ending);
// Just after the walker has refused it.
Obstacle obstacle_to(walk::Walker& walker, walk::Instance instance, walk::Walker::Outcome outcome);

// The whole run at its earliest times, with no background.
trace::Timeline tell(walk::Walker& walker);
// For a step that fails where the walker is.
check::ModelError error_of_step(walk::Walker& walker, walk::Instance instance);
// For what a question about some state of the run has thrown. It throws that again unless it is an error in the model.
check::ModelError error_in_state(walk::Walker& walker, const InputError& error);

}  // namespace kr::replay
