#include "cli/commands.hpp"

#include <fmt/core.h>

#include <iostream>

#include "base/text.hpp"
#include "cli/check.hpp"
#include "cli/conform.hpp"
#include "cli/diff.hpp"
#include "cli/explore.hpp"
#include "cli/prove.hpp"
#include "cli/publisher.hpp"
#include "cli/render.hpp"
#include "cli/replay.hpp"
#include "cli/simulate.hpp"
#include "cli/solve.hpp"
#include "cli/supervisor.hpp"
#include "cli/terminal.hpp"
#include "cli/trace_files.hpp"
#include "cli/waiving.hpp"
#include "driver/checker.hpp"
#include "report/report.hpp"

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

// Under --strict, what holds only within a limit is not known to hold.
std::vector<report::Expectation> compare(const kube::Subject& subject, const check::Result& result, bool strict) {
  std::vector<report::Expectation> expectations;
  for (const kube::Expectation& expected : subject.expectations) {
    const auto found = std::ranges::find(result.properties, expected.property, &check::PropertyResult::name);
    const bool limited = strict && !result.limits_reached.empty() && found->timelines.empty();
    if (expected.verdict)
      expectations.push_back({expected.property, *expected.verdict,
                              name_of(limited ? Verdict::Inconclusive : found->verdict), expected.span});
    if (!expected.worst_case) continue;
    const auto worst_case = [&](core::Int amount) {
      return "worst case " + report::format_amount(found->kind, amount == kube::kNoWorstCase ? kUnbounded : amount);
    };
    // A scope limit may hide a worse case than one that already violates.
    const bool exact = found->worst_case && (result.limits_reached.empty() || found->worst_case == kUnbounded ||
                                             (found->verdict == Verdict::Holds && !strict));
    expectations.push_back({expected.property, worst_case(*expected.worst_case),
                            exact ? worst_case(*found->worst_case) : "no known worst case", expected.span});
  }
  return expectations;
}

Exit run_test(const Arguments& arguments, const Files& files) {
  std::vector<kube::Subject> subjects = kube::load(arguments.request, files);
  for (kube::Subject& subject : subjects) {
    narrow_to_expectations(subject, arguments.request.properties);
    if (subject.expectations.empty() && arguments.request.properties.empty()) {
      refuse("nothing-to-check",
             subject.variant.empty() ? "there are no expectations to test"
                                     : fmt::format("variant {} has no expectations to test", subject.variant),
             {}, "state them under 'expect' in a scenario, or use 'kuberace check'");
    }
  }
  std::erase_if(subjects, [](const kube::Subject& subject) { return subject.expectations.empty(); });
  if (subjects.empty())
    refuse("nothing-to-check", "no variant has an expectation of " + join(arguments.request.properties, " or "));

  driver::Checker checker(files, arguments.options);
  report::TestReport test;
  for (const kube::Subject& subject : subjects) {
    if (test.interrupted) {
      test.not_run.push_back(subject.variant);
      continue;
    }
    driver::Census census(false);
    auto report =
        supervise(subject, arguments, checker, [&](Budget& budget) { return checker.decide(subject, census, budget); });
    if (!report) return Exit::BadInput;
    report->sites.steps = census.steps();
    write_traces(arguments, *report, subjects.size() > 1 ? subject.variant : "");
    std::vector<report::Expectation> expectations = compare(subject, report->result, arguments.strict);
    test.variants.push_back({std::move(*report), std::move(expectations)});
    show_early(arguments, to_text(test.variants.back()));
    test.interrupted = catch_interrupts();
  }
  publish(arguments, test);
  return exit_for(test.verdict());
}

// The library cannot be compiled without manifests, so with no target it is shown as the first scenario has it.
Exit run_list(const Arguments& arguments, const Files& files) {
  report::Catalogue catalogue;
  kube::Request request = arguments.request;
  if (request.targets.empty()) {
    for (const kube::ScenarioSummary& scenario : kube::bundled_scenarios(files)) {
      auto& entry = catalogue.scenarios.emplace_back(report::Catalogue::Entry{scenario.name, "", scenario.description});
      for (const auto& variant : scenario.variants) entry.variants.push_back({variant.name, "", variant.description});
    }
    request.targets = {catalogue.scenarios.at(0).name};
    request.autoscaler = request.autoscaler.value_or("1.34");
    request.kubernetes = request.kubernetes.value_or("1.34");
  }
  const kube::Subject subject = kube::load(request, files).front();
  const core::Model model = driver::Checker(files, {}).outline_of(subject);
  for (const core::Property& property : model.properties) {
    if (!property.applies && !arguments.request.targets.empty()) continue;
    catalogue.properties.push_back(
        {property.name, name_of(property.kind), property.comment + (property.by_default ? "" : " Only if asked for.")});
  }
  for (const core::Parameter& parameter : model.parameters)
    catalogue.parameters.push_back({parameter.name, parameter.value, parameter.comment});
  for (const auto& [name, description] : kube::known_faults()) catalogue.faults.push_back({name, "", description});
  std::cout << (arguments.json ? to_json(catalogue) : to_text(catalogue));
  return Exit::Holds;
}

}  // namespace

Exit run(const Arguments& arguments) {
  if (!arguments.distributed) require_outputs(arguments);
  const Files files = arguments.library ? Files(*arguments.library) : Files();
  switch (arguments.command) {
    case Command::Check: return run_check(arguments, files);
    case Command::Test: return run_test(arguments, files);
    case Command::List: return run_list(arguments, files);
    case Command::Prove: return run_prove(arguments, files);
    case Command::Solve: return run_solve(arguments, files);
    case Command::Diff: return run_diff(arguments);
    case Command::Explore: return run_explore(arguments);
    case Command::Simulate: return run_simulate(arguments);
    case Command::Replay: return run_replay(arguments);
    case Command::Render: return run_render(arguments);
    case Command::Conform: return run_conform(arguments, files);
    case Command::Completion:
    case Command::Manual:
    case Command::Print: break;
  }
  std::cout << arguments.text;
  return Exit::Holds;
}

}  // namespace kr::cli
