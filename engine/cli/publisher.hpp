// Sends a report wherever the command line asks: to standard output, to each --report, and to --trace-dir.
#pragma once

#include "cli/arguments.hpp"
#include "report/report.hpp"

namespace kr::cli {

// For before any work is done. Throws InputError if a --report or --trace-dir cannot be written.
void require_outputs(const Arguments& arguments);

void publish(const Arguments& arguments, const report::CheckReport& report);

}  // namespace kr::cli
