// A walker's run in words, as check/trace/narrate.hpp tells a compiled model's.
#pragma once

#include "check/trace/timeline.hpp"
#include "runs/walk/judge.hpp"

namespace kr::walk {

// Whether a step that made these changes has to do only with other objects than those in question. If it cannot tell,
// a cache's step is background when all that it catches up with is.
using IsBackground = std::function<std::optional<bool>(Instance, const std::vector<evaluate::Write>&)>;

// A timeline for each finding. One that has no claim is told with no outcome.
std::vector<trace::Timeline> narrate(Walker& walker, const std::vector<Finding>& findings,
                                     const IsBackground& is_background);

// The words for an enabled step, apart from any run.
std::string words_for(evaluate::Stepper& stepper, Instance instance);

}  // namespace kr::walk
