#pragma once

#include "check/trace/timeline.hpp"
#include "core/model.hpp"

namespace kr::trace {

// Without a `say`, the action's name and what it changed have to tell the story.
std::string plain_text(const core::Action& action, const std::vector<Change>& changes);

// For a run with its states and times. The outcome and the objects are left to the caller.
Timeline narrate(const core::Model& model, const core::Run& run);

// The closing line for the case of a property that the run has decided.
std::string outcome(const core::Model& model, const core::Property::Case& decided, const core::Run& run);

}  // namespace kr::trace
