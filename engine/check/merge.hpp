// One result for a model that was checked in parts, none of which can affect another.
#pragma once

#include "check/result.hpp"

namespace kr::check {

// A property may be missing from the parts to which it does not apply. None of them may have an error.
void merge_into(Result& total, const Result& part);

// What holds becomes inconclusive, unless a run shows it.
void withdraw_passes(Result& result, const std::string& reason);

// Some part was not searched, so only what was found elsewhere stands.
void leave_open(Result& total, const std::string& reason);

}  // namespace kr::check
