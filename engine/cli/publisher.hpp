// Gives a report each form that the command line asks for: for standard output, each --report, and --trace-dir.
#pragma once

#include "cli/arguments.hpp"
#include "cli/outlet.hpp"
#include "report/diff.hpp"
#include "report/report.hpp"

namespace kr::cli {

// For before any work is done. Throws InputError if a --report or --trace-dir cannot be written.
void require_outputs(const Arguments& arguments);

Delivery publish(const Arguments& arguments, const report::CheckReport& report);
Delivery publish(const Arguments& arguments, const report::ProofReport& report);

// These run several variants. The text and the traces of each are given out as soon as it is done, so the report's own
// delivery has only those of a variant that was cut short: `unsent`.
Delivery publish_early(const Arguments& arguments, const std::string& text, std::vector<Delivery::File> traces);
Delivery publish(const Arguments& arguments, const report::TestReport& report, Delivery unsent = {});
Delivery publish(const Arguments& arguments, const report::DiffReport& report, Delivery unsent = {});

}  // namespace kr::cli
