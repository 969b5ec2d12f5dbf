#include "cli/solve.hpp"

#include "base/text.hpp"
#include "cli/certificate_file.hpp"
#include "cli/terminal.hpp"
#include "cli/trace_files.hpp"
#include "driver/doubts.hpp"
#include "proof/solve/wording.hpp"
#include "report/solution.hpp"

namespace kr::cli {
namespace {

solve::Task task_for(const kube::Subject& subject, const Arguments& arguments, driver::Checker& checker) {
  solve::Task task{.unknowns = arguments.unknowns, .step = arguments.step, .options = arguments.options};
  const slices::Pieces pieces = checker.pieces_of(subject, arguments.unknowns);
  task.options.properties = pieces.properties;
  task.parts = pieces.models;
  task.parts_may_fail_alone = pieces.may_fail_alone;
  task.check_whole = [&, pieces](const Settings& settings, Budget& budget) {
    kube::Subject varied = subject;
    varied.properties = pieces.properties;
    if (pieces.properties != subject.properties)
      varied.limits.push_back("The cluster is large, so this is solved only for " + join(pieces.properties));
    varied.skips_inapplicable = true;
    varied.doubts.clear();
    for (const auto& [name, setting] : settings) varied.settings[name] = setting;
    return checker.check(varied, budget);
  };
  return task;
}

// Each in a folder that is named for its values, which it remembers for replay.
std::vector<Delivery::File> traces_outside(const Arguments& arguments, report::CheckReport report,
                                           const solve::Solution& solution) {
  std::vector<Delivery::File> files;
  for (const solve::Sample& sample : solution.outside) {
    Arguments there = arguments;
    for (const auto& [name, setting] : solve::settings_at(solution.axes, sample.point))
      there.request.settings[name] = setting;
    report.result = sample.result;
    std::ranges::move(trace_files(there, report, spell(solution.axes, sample.point)), std::back_inserter(files));
  }
  return files;
}

// The solution has no axes if the run was cut short before it had any.
Delivery publish_solution(const Arguments& arguments, report::CheckReport report, const solve::Solution& solution) {
  if (!report.result.stopped.empty() || !report.doubt.empty()) {
    report.verdict = check::Verdict::Inconclusive;
  } else if (solution.verdict() != check::Verdict::Holds) {
    report.verdict = solution.verdict();
  }
  return {exit_for(report.verdict),
          arguments.json ? to_json(report, solution) : coloured(to_text(report, solution), arguments.colour),
          traces_outside(arguments, report, solution)};
}

}  // namespace

Exit run_solve(const Arguments& arguments, Supervisor& supervisor) {
  if (arguments.unknowns.empty())
    refuse("usage", "solve needs --for NAME", {}, "'kuberace list TARGET' shows the parameters");
  supervisor.if_cut_short(
      [&arguments](report::CheckReport so_far) { return publish_solution(arguments, std::move(so_far), {}); });
  const Files files = library_of(arguments);
  kube::Request request = arguments.request;
  request.varied = arguments.unknowns;
  const kube::Subject subject = kube::load(request, files).front();
  CertificateFile certificate(arguments);
  driver::Checker checker(files, arguments.options);
  solve::Task task = task_for(subject, arguments, checker);
  task.certificate = certificate.contents();

  solve::Solution solution;
  std::optional<report::CheckReport> report = supervisor.supervise(subject, arguments, checker, [&](Budget& budget) {
    solution = solve::solve(task, budget);
    if (task.options.properties != subject.properties) solution.only_for = task.options.properties;
    return solution.result;
  });
  if (!report) return Exit::BadInput;
  report->doubt = driver::reason_to_doubt(subject);
  Delivery delivery = publish_solution(arguments, std::move(*report), solution);
  certificate.add_to(delivery);
  return supervisor.outlet.close(delivery);
}

}  // namespace kr::cli
