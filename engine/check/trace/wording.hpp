// What reports and pictures alike say of a timeline as a whole.
#pragma once

#include "check/trace/saved.hpp"

namespace kr::trace {

// "6 steps, shortest possible", "at rest after 5 steps" or "22 steps into a loop of 3". Only a run that a search came
// up with, `searched`, is ever called shortest.
std::string shape_of(const Timeline& timeline, bool searched = true);

// "These 3 steps can repeat for ever, in as little as 5m a round", for a timeline with a loop.
std::string loop_note(const Timeline& timeline);

// How many steps from here on are background, and are told in one line. None if there is only one.
size_t background_stretch(const Timeline& timeline, size_t from);
// "212 steps that have to do with other objects"
std::string background_note(size_t steps);

// "This blocks one schedule, but it is no fix: ...", for a schedule that no longer violates its property.
std::string other_runs_note(const std::optional<Saved::Checked>& checked);

// The sentence for a timeline that ends at rest.
std::string rest_note(const Timeline& timeline);

}  // namespace kr::trace
