// `kuberace test`: each variant of a scenario against what it expects.
#include "cli/test.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/publisher.hpp"
#include "cli/trace_files.hpp"

namespace kr::cli {
namespace {

using check::Verdict;

// A test checks just the properties that it has expectations of, or those of them that --property names.
void narrow_to_expectations(kube::Subject& subject, const std::vector<std::string>& asked) {
  std::erase_if(subject.expectations, [&](const kube::Expectation& expectation) {
    return !asked.empty() && std::ranges::find(asked, expectation.property) == asked.end();
  });
  subject.properties.clear();
  for (const kube::Expectation& expectation : subject.expectations) subject.properties.push_back(expectation.property);
}

// Nothing that was asked for may pass for want of an expectation.
std::vector<kube::Subject> subjects_to_test(const kube::Request& request, const Files& files) {
  std::vector<kube::Subject> subjects = kube::load(request, files);
  for (kube::Subject& subject : subjects) {
    narrow_to_expectations(subject, request.properties);
    if (subject.expectations.empty() && request.properties.empty()) {
      refuse("nothing-to-check",
             subject.variant.empty() ? "there are no expectations to test"
                                     : fmt::format("variant {} has no expectations to test", subject.variant),
             {}, "state them under 'expect' in a scenario, or use 'kuberace check'");
    }
  }
  for (const std::string& name : request.properties) {
    const auto expects_it = [&](const kube::Subject& each) { return std::ranges::count(each.properties, name) > 0; };
    if (std::ranges::none_of(subjects, expects_it))
      refuse("nothing-to-check", "no variant has an expectation of " + name);
  }
  std::vector<std::string> idle;
  for (const kube::Subject& subject : subjects) {
    if (subject.expectations.empty()) idle.push_back(subject.variant);
  }
  std::erase_if(subjects, [](const kube::Subject& subject) { return subject.expectations.empty(); });
  if (!idle.empty()) {
    subjects.front().warnings.push_back(fmt::format("these variants expect nothing of {}, and are not tested: {}",
                                                    join(request.properties, " or "), join(idle)));
  }
  return subjects;
}

// Under --strict, what holds only within a limit is not known to hold. A check that was cut short may not even have
// come to its properties.
std::vector<report::Expectation> compare(const std::vector<kube::Expectation>& expected, const check::Result& result,
                                         bool strict) {
  const bool stopped = !result.stopped.empty();
  std::vector<report::Expectation> expectations;
  for (const kube::Expectation& each : expected) {
    const auto found = std::ranges::find(result.properties, each.property, &check::PropertyResult::name);
    if (found == result.properties.end()) {
      if (stopped) continue;
      throw InternalError(each.property + " was expected of, and not checked");
    }
    const bool limited = strict && !result.limits_reached.empty() && found->timelines.empty();
    const Verdict verdict = limited ? Verdict::Inconclusive : found->verdict;
    if (each.verdict) {
      expectations.push_back(
          {each.property, *each.verdict, name_of(verdict), each.span, stopped && verdict == Verdict::Inconclusive});
    }
    if (!each.worst_case) continue;
    const auto worst_case = [&](core::Int amount) {
      return "worst case " + report::format_amount(found->kind, amount == kube::kNoWorstCase ? kUnbounded : amount);
    };
    // A scope limit may hide a worse case than one that already violates.
    const bool exact = found->worst_case && (result.limits_reached.empty() || found->worst_case == kUnbounded ||
                                             (found->verdict == Verdict::Holds && !strict));
    expectations.push_back({each.property, worst_case(*each.worst_case),
                            exact ? worst_case(*found->worst_case) : "no known worst case", each.span,
                            stopped && !exact});
  }
  return expectations;
}

// All that it takes to add one variant to a test, once it has been checked.
struct Paper {
  std::vector<kube::Expectation> expected{};
  std::string trace_folder{};

  // Returns its text and its traces.
  Delivery add_to(report::TestReport& test, report::CheckReport report, const Arguments& arguments) const {
    std::vector<Delivery::File> traces = trace_files(arguments, report, trace_folder);
    std::vector<report::Expectation> expectations = compare(expected, report.result, arguments.strict);
    test.variants.push_back({std::move(report), std::move(expectations)});
    return publish_early(arguments, to_text(test.variants.back()), std::move(traces));
  }
};

LastWords cut_short_on(const Arguments& arguments, report::TestReport test, Paper paper) {
  return [&arguments, test = std::move(test), paper = std::move(paper)](report::CheckReport so_far) mutable {
    Delivery unsent = paper.add_to(test, std::move(so_far), arguments);
    return publish(arguments, test, std::move(unsent));
  };
}

}  // namespace

Exit run_test(const Arguments& arguments, Supervisor& supervisor) {
  supervisor.if_cut_short(cut_short_on(arguments, {}, {}));
  const Files files = library_of(arguments);
  const std::vector<kube::Subject> subjects = subjects_to_test(arguments.request, files);
  driver::Checker checker(files, arguments.options);
  report::TestReport test;
  for (const kube::Subject& subject : subjects) test.not_run.push_back(subject.variant);
  for (const kube::Subject& subject : subjects) {
    if (!test.variants.empty() && interrupted()) break;
    test.not_run.erase(test.not_run.begin());
    const Paper paper{subject.expectations, subjects.size() > 1 ? subject.variant : ""};
    supervisor.if_cut_short(cut_short_on(arguments, test, paper));
    Clerk census(supervisor.minutes, false);
    std::optional<report::CheckReport> report = supervisor.supervise(
        subject, arguments, checker, [&](Budget& budget) { return checker.decide(subject, census, budget); });
    if (!report) return Exit::BadInput;
    report->sites.steps = census.steps();
    supervisor.outlet.send(paper.add_to(test, std::move(*report), arguments));
  }
  test.interrupted = !test.not_run.empty();
  return supervisor.outlet.close(publish(arguments, test));
}

}  // namespace kr::cli
