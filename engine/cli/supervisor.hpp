// What every command does around a run: limits, progress, Ctrl-C, warnings and --strict.
#pragma once

#include <functional>
#include <memory>

#include "cli/backstop.hpp"
#include "cli/commands.hpp"
#include "cli/minutes.hpp"
#include "cli/terminal.hpp"
#include "driver/checker.hpp"
#include "report/report.hpp"

namespace kr::cli {

constexpr const char* kMemoryWasRefused = "the system refused it more memory";

// One for the whole command. Its time goes in laps, each with the full --timeout: the first begins as this is made, and
// so takes in the loading, and each later piece of work begins another.
class Supervisor {
 public:
  explicit Supervisor(const Arguments& arguments);

  // A command says this first, and again before each piece of work. No limit holds until it has.
  void if_cut_short(LastWords words);

  // Does the work within the limits, and adds advice to its counterexamples. Nothing if the model itself went wrong,
  // which it has then printed.
  std::optional<report::CheckReport> supervise(const kube::Subject& subject, const Arguments& arguments,
                                               driver::Checker& checker,
                                               const std::function<check::Result(Budget&)>& work);
  // For work that has no check's result. It may throw Stopped.
  void spend(const std::function<void(Budget&)>& work);
  // For work that makes its own budget, in a lap after which no limit is held until the next.
  void lend(const std::function<void(const Budget::Limits&)>& work);

  // Of this lap.
  [[nodiscard]] double seconds() const;
  [[nodiscard]] std::optional<Millis> time_left() const;
  [[nodiscard]] Budget::Limits limits_left() const;

  // The last words, for work that has stopped by throwing.
  Delivery last_words(const std::string& why);

  Minutes minutes;
  Outlet outlet;

 private:
  const Arguments& arguments_;
  ProgressLine progress_;
  Budget::Limits limits_;
  std::unique_ptr<Budget> budget_;  // Of the lap, until its work takes it.

 public:
  Backstop backstop;  // Last, as its thread uses the rest.
};

// For a command that has no report to give.
Delivery say_why_it_stopped(const report::CheckReport& so_far);

Files library_of(const Arguments& arguments);

// Under --strict, what holds only within a scope limit is inconclusive.
check::Verdict strictly(check::Verdict verdict, const check::Result& result, const Arguments& arguments);

// Its properties' declarations, and a file of the user's. Steps are left to a Census.
report::Sites sites_of(const kube::Subject& subject, const Arguments& arguments, driver::Checker& checker);

void warn(const std::string& text);

Exit exit_for(check::Verdict verdict);

}  // namespace kr::cli
