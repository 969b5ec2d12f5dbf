#pragma once

#include "cli/arguments.hpp"

namespace kr::cli {

enum class Exit { Holds = 0, Violated = 1, BadInput = 2, Inconclusive = 3, Internal = 4 };

// Prints the report. Throws InputError and InternalError.
Exit run(const Arguments& arguments);

}  // namespace kr::cli
