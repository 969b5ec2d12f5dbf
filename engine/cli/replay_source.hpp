// The command line that a trace was found with, and today's on top of it.
#pragma once

#include "check/trace/saved.hpp"
#include "cli/arguments.hpp"

namespace kr::cli {

// For `given`, whose first operand is the trace's file. Unless it names targets, this changes the working directory to
// the one that the trace was made in, so that each path and each scenario's name means what it did then. The paths in
// the result are right for wherever that leaves it.
Arguments restore_source(const Arguments& given, const trace::Source& recorded);

}  // namespace kr::cli
