// The worst cases of deadlines and rates, or kForever where there is none. Fairness plays no part in either.
#pragma once

#include "plain/regions.hpp"

namespace plain {

// The most ticks that can follow a trigger before the run is in the goal.
Number longest_delay(const Graph& graph, const Region& trigger, const Region& goal);

// The most counted steps on any path with no more than `window` ticks.
Number most_steps(const Graph& graph, const StepSet& counted, Number window);

}  // namespace plain
