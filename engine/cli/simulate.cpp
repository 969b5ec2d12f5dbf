#include "cli/simulate.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/publisher.hpp"
#include "cli/supervisor.hpp"
#include "driver/arena.hpp"
#include "driver/exact/exact.hpp"
#include "runs/simulate/simulate.hpp"

namespace kr::cli {
namespace {

check::Result sample(const kube::Subject& subject, const Arguments& arguments, const Files& files, Budget& budget) {
  driver::Programs programs(files);
  check::Result result{.stats = {.backend = "interpreter"}};
  try {
    replay::Arena arena(driver::arena_for(programs, subject), budget);
    driver::Method any;
    check::Options options = arguments.options;
    options.properties = selected_properties(arena.outline(), subject, any);
    result = simulate::simulate(arena, options, {arguments.seed, arguments.runs, arguments.steps}, budget);
  } catch (const Stopped& stopped) {
    result.stopped = stopped.what();
  }
  driver::add_notes_of(subject, result);
  return result;
}

}  // namespace

Exit run_simulate(const Arguments& arguments) {
  const Files files = arguments.library ? Files(*arguments.library) : Files();
  const kube::Subject subject = kube::load(arguments.request, files).front();
  driver::Checker checker(files, arguments.options);
  std::optional<report::CheckReport> report =
      supervise(subject, arguments, checker, [&](Budget& budget) { return sample(subject, arguments, files, budget); });
  if (!report) return Exit::BadInput;
  // Even if every property is a `reachable` with its witness, nothing has shown the model to be free of errors.
  if (report->verdict == check::Verdict::Holds) report->verdict = check::Verdict::Inconclusive;
  report->effort = fmt::format("up to {} of up to {}, from seed {}", counted(arguments.runs, "random run"),
                               counted(arguments.steps, "step"), arguments.seed);
  report->seconds = 0;  // The same seed is to give the same bytes.
  publish(arguments, *report);
  return exit_for(report->verdict);
}

}  // namespace kr::cli
