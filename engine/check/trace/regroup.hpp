#pragma once

#include "core/model.hpp"

namespace kr::trace {

// The run's actions with independent steps swapped so that each actor's stay together. The last step stays last, and
// the run ends in the same state. Time is not considered, except that steps at different times keep their order.
std::vector<int> regroup(const core::Model& model, const core::Run& run);

}  // namespace kr::trace
