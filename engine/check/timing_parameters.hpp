// The parameters that a verdict's clocks are made from, as "NAME=VALUE".
#pragma once

#include "core/model.hpp"

namespace kr::check {

// Those of the actions that `searched` has, among these families.
std::vector<std::string> timing_parameters(const core::Model& searched, const std::vector<bool>& families);

// The same, less those that are unbounded.
std::vector<std::string> timing_bounds(const core::Model& searched, const std::vector<bool>& families);

}  // namespace kr::check
