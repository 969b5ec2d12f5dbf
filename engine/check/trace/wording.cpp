#include "check/trace/wording.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace kr::trace {

std::string shape_of(const Timeline& timeline, bool searched) {
  const size_t steps = timeline.steps.size();
  if (!timeline.loop_start)
    return counted(steps, "step") + (searched && timeline.shortest ? ", shortest possible" : "");
  if (timeline.loop_start == steps) return "at rest after " + counted(steps, "step");
  return fmt::format("{} into a loop of {}", counted(*timeline.loop_start, "step"), steps - *timeline.loop_start);
}

std::string loop_note(const Timeline& timeline) {
  const size_t length = timeline.steps.size() - timeline.loop_start.value();
  const std::string pace = timeline.round_time == 0
                               ? "with no wait between rounds"
                               : "in as little as " + format_duration(timeline.round_time) + " a round";
  return fmt::format("{} can repeat for ever, {}", length == 1 ? "This step" : fmt::format("These {} steps", length),
                     pace);
}

size_t background_stretch(const Timeline& timeline, size_t from) {
  size_t end = from;
  while (end < timeline.steps.size() && timeline.steps[end].background && (end == from || end != timeline.loop_start))
    ++end;
  return end - from > 1 ? end - from : 0;
}

std::string background_note(size_t steps) { return counted(steps, "step") + " that have to do with other objects"; }

std::string other_runs_note(const std::optional<Saved::Checked>& checked) {
  if (!checked) return "This is one run. 'kuberace check' tries all the others.";
  const char* finding = "This is one run, and 'kuberace check' could not settle the others.";
  if (checked->verdict == "holds") finding = "'kuberace check' finds no other run that violates it.";
  if (checked->verdict == "violated") finding = "It is no fix: 'kuberace check' finds another run that violates it.";
  return checked->detail.empty() ? finding : fmt::format("{} {}", finding, checked->detail);
}

std::string rest_note(const Timeline& timeline) {
  return timeline.worst_case ? "No deadline is running, so this can last any length of time."
                             : "Nothing that bears on this ever has to happen again.";
}

}  // namespace kr::trace
