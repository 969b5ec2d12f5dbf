#include "cli/simulate.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/publisher.hpp"
#include "cli/supervisor.hpp"
#include "runs/simulate/simulate.hpp"

namespace kr::cli {
namespace {

class ByChance : public driver::Method {
 public:
  explicit ByChance(const Arguments& arguments) : sampling_{arguments.seed, arguments.runs, arguments.steps} {}

  check::Result decide(const driver::Piece& piece, const check::Options& options, Budget& budget) override {
    return simulate::simulate(piece.model, options, sampling_, budget);
  }

 private:
  simulate::Sampling sampling_;
};

}  // namespace

Exit run_simulate(const Arguments& arguments) {
  const Files files = arguments.library ? Files(*arguments.library) : Files();
  kube::Subject subject = kube::load(arguments.request, files).front();
  subject.may_be_sliced = false;
  driver::Checker checker(files, arguments.options);
  ByChance method(arguments);
  std::optional<report::CheckReport> report =
      supervise(subject, arguments, checker, [&](Budget& budget) { return checker.decide(subject, method, budget); });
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
