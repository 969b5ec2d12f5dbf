#pragma once

#include "base/budget.hpp"
#include "check/agenda.hpp"
#include "check/result.hpp"
#include "core/model.hpp"

namespace kr::check {

// Told of each goal that a run really meets.
using OnMet = std::function<void(const Purpose&)>;

// Gives each selected property its verdict. Throws InputError for a property that cannot be checked, and
// InternalError if Z3 and the search disagree.
Result check(const core::Model& model, const Options& options, Budget& budget, const OnMet& on_met = {});

}  // namespace kr::check
