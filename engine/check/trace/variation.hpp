// A prover may find a run only with other parameters or sizes than the model's own. Its timeline then starts with them.
#pragma once

#include "check/trace/timeline.hpp"
#include "core/model.hpp"

namespace kr::trace {

std::vector<Change> changes_for(const Variation& variation);

// Those of a timeline's start that are parameters or sizes of this model.
Variation variation_in(const std::vector<Change>& start, const core::Model& model);

}  // namespace kr::trace
