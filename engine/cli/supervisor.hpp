// What every command does around a run: limits, progress, Ctrl-C, warnings and --strict.
#pragma once

#include <functional>

#include "cli/commands.hpp"
#include "driver/checker.hpp"
#include "report/report.hpp"

namespace kr::cli {

// Does the work within the arguments' limits, and adds advice to its counterexamples. Nothing if the model itself went
// wrong, which it has then printed.
std::optional<report::CheckReport> supervise(const kube::Subject& subject, const Arguments& arguments,
                                             driver::Checker& checker,
                                             const std::function<check::Result(Budget&)>& work);

// Under --strict, what holds only within a scope limit is inconclusive.
check::Verdict strictly(check::Verdict verdict, const check::Result& result, const Arguments& arguments);

// Its properties' declarations, and a file of the user's. Steps are left to a Census.
report::Sites sites_of(const kube::Subject& subject, const Arguments& arguments, driver::Checker& checker);

void warn(const std::string& text);

Exit exit_for(check::Verdict verdict);

}  // namespace kr::cli
