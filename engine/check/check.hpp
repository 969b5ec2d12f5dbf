#pragma once

#include "base/budget.hpp"
#include "check/result.hpp"
#include "core/model.hpp"

namespace kr::check {

// Gives each selected property its verdict. Throws InputError for a property that cannot be checked, and
// InternalError if Z3 and the search disagree.
Result check(const core::Model& model, const Options& options, Budget& budget);

}  // namespace kr::check
