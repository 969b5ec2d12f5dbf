#include "cli/supervisor.hpp"

#include <iostream>

#include "base/text.hpp"
#include "cli/advisor.hpp"
#include "cli/terminal.hpp"

namespace kr::cli {

using check::Verdict;

std::optional<report::CheckReport> supervise(const kube::Subject& subject, const Arguments& arguments, Checker& checker,
                                             const std::function<check::Result(Budget&)>& work) {
  const auto start = std::chrono::steady_clock::now();
  if (arguments.strict && !subject.ignored.empty()) {
    refuse("ignored-input", "with --strict, nothing may be ignored: " + join(subject.ignored, "; "));
  }
  report::CheckReport report{subject.scenario, subject.variant, subject.description};
  check::Result& result = report.result;
  {
    ProgressLine progress;
    Budget::Limits limits = arguments.limits;
    limits.interrupted = &catch_interrupts();
    limits.on_progress = [&](const Progress& now) { progress.show(now); };
    {
      Budget budget(limits);
      result = work(budget);
    }
    const auto elapsed = std::chrono::steady_clock::now() - start;
    report.seconds = std::chrono::duration<double>(elapsed).count();
    if (limits.time) *limits.time -= std::chrono::duration_cast<std::chrono::milliseconds>(elapsed).count();
    advise(result, subject, checker, arguments.remedies ? std::optional(limits) : std::nullopt);
  }
  for (const std::string& warning : result.warnings) std::cerr << "warning: " << printable(warning) << '\n';
  if (result.error) {
    std::cerr << report::to_text(*result.error);
    return {};
  }
  const bool limited = arguments.strict && !result.limits_reached.empty() && result.verdict() == Verdict::Holds;
  report.verdict = limited ? Verdict::Inconclusive : result.verdict();
  report.ignored = subject.ignored;
  report.coverage = arguments.options.coverage;
  return report;
}

Exit exit_for(Verdict verdict) {
  if (verdict == Verdict::Holds) return Exit::Holds;
  return verdict == Verdict::Violated ? Exit::Violated : Exit::Inconclusive;
}

}  // namespace kr::cli
