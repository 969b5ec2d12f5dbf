// The few steps of a run that tell its story.
#pragma once

#include "check/trace/saved.hpp"

namespace kr::drawing {

struct Essence {
  std::vector<bool> kept;   // For each step.
  std::vector<bool> bears;  // The outcome depends on it, or the trace cannot rule that out. No cache's step does.
};

// The steps that the outcome depends on, among those that are eligible. If they are many, up to `most` of
// those that tell the most. Whenever a stale step is kept, so is the last that it has missed.
Essence essence_of(const trace::Saved& saved, const std::vector<bool>& eligible, size_t most);

// The latest kept step that this one depends on, at first hand or through steps that are not kept.
std::optional<size_t> nearest_cause(const trace::Timeline& timeline, const std::vector<bool>& kept, size_t step);

}  // namespace kr::drawing
