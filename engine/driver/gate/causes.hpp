// One mistake often breaks several properties, under several questions, for several workloads. It is told once.
#pragma once

#include "driver/gate/findings.hpp"

namespace kr::gate {

// Indices of findings. The first is the one that tells it best.
using Cause = std::vector<size_t>;

// Each finding must have a counterexample. This decides only how they are shown, and never a verdict.
std::vector<Cause> causes_of(const std::vector<Finding>& findings);

// "ResourceQuota spec.hard.pods", for each field that the run's remedies have shown to be at fault.
std::vector<std::string> fields_behind(const trace::Timeline& run);

// Only if both are known, and have nothing in common.
bool are_other_causes(const std::vector<std::string>& known, const std::vector<std::string>& found);

}  // namespace kr::gate
