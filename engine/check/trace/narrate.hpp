#pragma once

#include "check/trace/timeline.hpp"
#include "core/model.hpp"

namespace kr::trace {

// For a run with its states and times. The outcome and the objects are left to the caller.
Timeline narrate(const core::Model& model, const core::Run& run);

// The closing line for the case of a property that the run has decided.
std::string outcome(const core::Model& model, const core::Property::Case& decided, const core::Run& run);

}  // namespace kr::trace
