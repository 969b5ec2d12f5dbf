#include "cli/supervisor.hpp"

#include <iostream>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "driver/advisor.hpp"
#include "driver/scores.hpp"
#include "kube/objects/cluster.hpp"
#include "search/checkpoint.hpp"

namespace kr::cli {
namespace {

using check::Verdict;

// So that what is printed next has the line to itself, whatever is thrown.
auto clearing_afterwards(ProgressLine& progress) {
  const auto clear = [](ProgressLine* line) { line->clear(); };
  return std::unique_ptr<ProgressLine, decltype(clear)>(&progress);
}

// Work may give up on a property for want of budget, and still come to its end.
check::Result outcome_of(const std::function<check::Result(Budget&)>& work, const kube::Subject& subject,
                         Budget& budget) {
  check::Result result{.stats = {.backend = "interpreter"}};
  driver::add_notes_of(subject, result);
  try {
    result = work(budget);
    const bool is_open =
        std::ranges::count(result.properties, Verdict::Inconclusive, &check::PropertyResult::verdict) > 0;
    if (is_open && result.stopped.empty()) budget.check();
  } catch (const Stopped& stopped) {
    result.stopped = stopped.what();
  } catch (const std::bad_alloc&) {
    result.stopped = kMemoryWasRefused;
  }
  return result;
}

}  // namespace

Supervisor::Supervisor(const Arguments& arguments)
    : arguments_(arguments),
      limits_{.states = arguments.limits.states,
              .memory = memory_ceiling(arguments.limits.memory),
              .time = arguments.limits.time,
              .interrupted = &interrupted(),
              .on_progress =
                  [this](const Progress& now) {
                    minutes.note_progress(now);
                    progress_.show(now);
                  }},
      budget_(std::make_unique<Budget>(limits_)),
      backstop(limits_, outlet, [this](const std::string& why) { return last_words(why); }) {
  minutes.begin(say_why_it_stopped, {});
  catch_interrupts();
}

void Supervisor::if_cut_short(LastWords words) {
  const std::vector<std::string>& targets = arguments_.request.targets;
  minutes.begin(std::move(words), targets.empty() ? "" : targets.front());
  backstop.arm();
}

Delivery Supervisor::last_words(const std::string& why) {
  progress_.end();
  return minutes.last_words(why, seconds());
}

double Supervisor::seconds() const { return std::chrono::duration<double>(backstop.elapsed()).count(); }

std::optional<Millis> Supervisor::time_left() const {
  if (!limits_.time) return {};
  const Millis spent = std::chrono::duration_cast<std::chrono::milliseconds>(backstop.elapsed()).count();
  return std::max<Millis>(*limits_.time - spent, 0);
}

Budget::Limits Supervisor::limits_left() const {
  Budget::Limits left = limits_;
  left.time = time_left();
  return left;
}

void Supervisor::spend(const std::function<void(Budget&)>& work) {
  const auto clearing = clearing_afterwards(progress_);
  if (!budget_) backstop.start_lap();
  const std::unique_ptr<Budget> budget = budget_ ? std::move(budget_) : std::make_unique<Budget>(limits_);
  work(*budget);
}

void Supervisor::lend(const std::function<void(const Budget::Limits&)>& work) {
  const auto clearing = clearing_afterwards(progress_);
  const auto rest = [](Backstop* resting) { resting->rest(); };
  const std::unique_ptr<Backstop, decltype(rest)> until_it_ends(&backstop);
  backstop.start_lap();
  work(limits_);
}

std::optional<report::CheckReport> Supervisor::supervise(const kube::Subject& subject, const Arguments& arguments,
                                                         driver::Checker& checker,
                                                         const std::function<check::Result(Budget&)>& work) {
  if (arguments.strict && !subject.ignored.empty()) {
    refuse("ignored-input", "with --strict, nothing may be ignored: " + join(subject.ignored, "; "));
  }
  const auto start = std::chrono::steady_clock::now();
  report::CheckReport report{.scenario = subject.scenario,
                             .variant = subject.variant,
                             .description = subject.description,
                             .ignored = subject.ignored,
                             .coverage = arguments.options.coverage,
                             .verbose = arguments.verbose,
                             .sites = sites_of(subject, arguments, checker),
                             .start = subject.start,
                             .cluster = subject.cluster};
  check::Result& result = report.result;
  driver::add_notes_of(subject, result);
  minutes.note_heading(report, subject);
  spend([&](Budget& budget) { result = outcome_of(work, subject, budget); });
  if (!result.stopped.empty() && !result.error) minutes.restore(result);
  minutes.note_result(result);
  try {
    if (search::Checkpoint* checkpoint = arguments.options.search.checkpoint) checkpoint->close();
  } catch (const InputError& failure) {
    outlet.note_failure(failure);
  }
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  {
    const auto clearing = clearing_afterwards(progress_);
    if (arguments.command != Command::Test) driver::try_loops_with_scores(result, subject, checker, limits_left());
    driver::advise(result, subject, checker, {arguments.remedies ? std::optional(limits_left()) : std::nullopt});
  }
  for (const std::string& warning : result.warnings) warn(warning);
  if (result.error) {
    std::cerr << report::to_text(*result.error);
    return {};
  }
  report.verdict = strictly(result.verdict(), result, arguments);
  return report;
}

Delivery say_why_it_stopped(const report::CheckReport& so_far) {
  return {.remark = "inconclusive: " + so_far.result.stopped + '\n'};
}

Files library_of(const Arguments& arguments) { return arguments.library ? Files(*arguments.library) : Files(); }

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
