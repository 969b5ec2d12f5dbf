#include "cli/supervisor.hpp"

#include <iostream>

#include "base/text.hpp"
#include "cli/terminal.hpp"
#include "driver/advisor.hpp"
#include "kube/objects/cluster.hpp"
#include "search/checkpoint.hpp"

namespace kr::cli {

using check::Verdict;

std::optional<report::CheckReport> supervise(const kube::Subject& subject, const Arguments& arguments,
                                             driver::Checker& checker,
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
    if (search::Checkpoint* checkpoint = arguments.options.search.checkpoint) checkpoint->close();
    const auto elapsed = std::chrono::steady_clock::now() - start;
    report.seconds = std::chrono::duration<double>(elapsed).count();
    if (limits.time) *limits.time -= std::chrono::duration_cast<std::chrono::milliseconds>(elapsed).count();
    driver::advise(result, subject, checker, arguments.remedies ? std::optional(limits) : std::nullopt);
  }
  for (const std::string& warning : result.warnings) warn(warning);
  if (result.error) {
    std::cerr << report::to_text(*result.error);
    return {};
  }
  report.verdict = strictly(result.verdict(), result, arguments);
  report.sites = sites_of(subject, arguments, checker);
  report.start = subject.start;
  report.ignored = subject.ignored;
  report.coverage = arguments.options.coverage;
  return report;
}

Verdict strictly(Verdict verdict, const check::Result& result, const Arguments& arguments) {
  return arguments.strict && !result.limits_reached.empty() && verdict == Verdict::Holds ? Verdict::Inconclusive
                                                                                         : verdict;
}

report::Sites sites_of(const kube::Subject& subject, const Arguments& arguments, driver::Checker& checker) {
  report::Sites sites{.input = arguments.request.targets.front()};
  std::error_code ignored;
  if (subject.cluster && !std::filesystem::is_regular_file(sites.input, ignored))
    sites.input = subject.cluster->workloads.front().origin.file;
  for (const syntax::File& file : checker.program_of(subject).files) {
    for (const syntax::Declaration& declaration : file.declarations) {
      if (declaration.kind < syntax::Declaration::Kind::Invariant) continue;
      sites.properties[declaration.name.text] = {{file.source->name, declaration.name.span.line, file.in_library},
                                                 declaration.comment};
    }
  }
  return sites;
}

void warn(const std::string& text) { std::cerr << "warning: " << printable(text) << '\n'; }

Exit exit_for(Verdict verdict) {
  if (verdict == Verdict::Holds) return Exit::Holds;
  return verdict == Verdict::Violated ? Exit::Violated : Exit::Inconclusive;
}

}  // namespace kr::cli
