// A rate as a curve: how many have been counted, against the time since the first.
#pragma once

#include "report/render/canvas.hpp"
#include "report/render/story.hpp"

namespace kr::drawing {

struct Event {
  Millis time;
  std::int64_t total;  // With the weight that the rate gives each step.
};

// Empty unless the trace is of a rate that has a bound.
std::vector<Event> events_of(const trace::Saved& saved);

// Whether they are worst cases of one rate, and so can share a chart.
bool are_of_one_rate(const std::vector<const Story*>& stories);

// With a key to the curves, if there are several. Returns where it ends.
int draw_chart(Canvas& canvas, const std::vector<const Story*>& stories, int top, int width);

}  // namespace kr::drawing
