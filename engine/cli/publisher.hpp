// Sends a report wherever the command line asks: to standard output, to each --report, and to --trace-dir.
#pragma once

#include "cli/arguments.hpp"
#include "report/diff.hpp"
#include "report/report.hpp"

namespace kr::cli {

// For before any work is done. Throws InputError if a --report or --trace-dir cannot be written.
void require_outputs(const Arguments& arguments);

void publish(const Arguments& arguments, const report::CheckReport& report);
void publish(const Arguments& arguments, const report::ProofReport& report);

// These run several variants. The text and the traces of each are to be given out as soon as it is done.
void show_early(const Arguments& arguments, const std::string& text);
void publish(const Arguments& arguments, const report::TestReport& report);
void publish(const Arguments& arguments, const report::DiffReport& report);

}  // namespace kr::cli
