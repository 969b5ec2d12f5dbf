// How often something can happen, and how long something can take. Both are for a graph that is labelled with the
// question, and under the tracked clocks; fewer clocks can only make a worst case worse.
#pragma once

#include "search/temporal/state_graph.hpp"

namespace kr::temporal {

struct WorstCase {
  core::Int value = 0;
  std::optional<core::Run> run{};  // Its stretch is the window, or the wait. There is none if nothing ever happens.
  bool capped = true;              // A scope limit, if one was reached at all, may have kept it from being worse.
};

// The most marked steps in a window; or kUnbounded, with a loop that takes no time. It adds to `tracking` enough waits
// that every other loop with a marked step takes some.
WorstCase busiest_window(const StateGraph& states, Millis window, search::Tracking& tracking);

// The longest time from the premise to what is awaited. As soon as it finds one above `ceiling`, it returns ceiling
// + 1.
WorstCase longest_wait(const StateGraph& states, Millis ceiling, search::Tracking tracking);

}  // namespace kr::temporal
