#include "cli/simulate.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/publisher.hpp"
#include "driver/arena.hpp"
#include "driver/exact/exact.hpp"
#include "runs/simulate/simulate.hpp"

namespace kr::cli {
namespace {

check::Result sample(const kube::Subject& subject, const Arguments& arguments, const Files& files, Minutes& minutes,
                     Budget& budget) {
  driver::Programs programs(files);
  replay::Arena arena(driver::arena_for(programs, subject), budget);
  Clerk clerk(minutes, false);
  check::Options options = arguments.options;
  options.properties = selected_properties(arena.outline(), subject, clerk);
  options.on_violation = [&](const check::PropertyResult& found) { clerk.see_violation(found); };
  check::Result result = simulate::simulate(arena, options, {arguments.seed, arguments.runs, arguments.steps}, budget);
  driver::add_notes_of(subject, result);
  return result;
}

Delivery publish_sample(const Arguments& arguments, report::CheckReport report) {
  // Even if every property is a `reachable` with its witness, nothing has shown the model to be free of errors.
  if (report.verdict == check::Verdict::Holds) report.verdict = check::Verdict::Inconclusive;
  report.effort = fmt::format("up to {} of up to {}, from seed {}", counted(arguments.runs, "random run"),
                              counted(arguments.steps, "step"), arguments.seed);
  report.seconds = 0;  // The same seed is to give the same bytes.
  return publish(arguments, report);
}

}  // namespace

Exit run_simulate(const Arguments& arguments, Supervisor& supervisor) {
  supervisor.if_cut_short(
      [&arguments](report::CheckReport so_far) { return publish_sample(arguments, std::move(so_far)); });
  const Files files = library_of(arguments);
  const kube::Subject subject = kube::load(arguments.request, files).front();
  driver::Checker checker(files, arguments.options);
  std::optional<report::CheckReport> report = supervisor.supervise(subject, arguments, checker, [&](Budget& budget) {
    return sample(subject, arguments, files, supervisor.minutes, budget);
  });
  return report ? supervisor.outlet.close(publish_sample(arguments, std::move(*report))) : Exit::BadInput;
}

}  // namespace kr::cli
