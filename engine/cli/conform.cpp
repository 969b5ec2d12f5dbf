#include "cli/conform.hpp"

#include "base/text.hpp"
#include "kube/history/operator_question.hpp"
#include "report/conformance.hpp"

namespace kr::cli {
namespace {

using Conformity = conform::Result::Outcome;

// A history calls for many slots, and pins down most of what is in them.
constexpr int kWidestState = 32768;

// The loader and the compiler give hints for `check`.
Diagnostic with_own_hint(Diagnostic diagnostic) {
  const bool is_json = diagnostic.span.file && diagnostic.span.file->name.ends_with(".json");
  if (diagnostic.code == "yaml-syntax" && is_json) diagnostic.hint = "if this is a history, it needs its own --history";
  if (diagnostic.code == "bad-event") diagnostic.hint = "conform cannot follow this edit: end the history before it";
  if (diagnostic.code != "too-large" || !diagnostic.span.file || !diagnostic.span.file->name.ends_with(".kr"))
    return diagnostic;
  return {diagnostic.code,
          "the model for this history is too large: " + diagnostic.message,
          {},
          "give the manifests of fewer workloads at a time, or a shorter history"};
}

class Hearing {
 public:
  Hearing(const Arguments& arguments, const Files& files, Budget& budget)
      : arguments_(arguments),
        recipe_(kube::read_recipes(arguments.request, files).front()),
        history_(kube::history::read_history(arguments.histories, files)),
        checker_(files, {}),
        budget_(budget) {}

  // A refusal counts only if it owes nothing to the reuse of a slot.
  report::ConformanceReport run() {
    constexpr size_t kFirstSpare = 3;
    for (size_t spare = kFirstSpare; !attempt(spare); spare *= 2) {
      report_.result.outcome = Conformity::Inconclusive;
      report_.result.why_open =
          "no run was found, but one in which caches lag further would need more pod slots than a model can have";
    }
    return std::move(report_);
  }

 private:
  // False if more spare slots could change the answer.
  bool attempt(size_t spare) {
    kube::history::Question question;
    core::Model model;
    try {
      question = recipe_.operators ? kube::history::pose_for_operators(recipe_, history_)
                                   : kube::history::pose(recipe_, history_, spare);
      model = checker_.model_of(question.subject, {.widest_state = kWidestState});
    } catch (const InputError&) {
      if (report_.observations.empty()) throw;
      return true;
    }
    const kube::Subject& subject = question.subject;
    if (arguments_.strict && !subject.ignored.empty())
      refuse("ignored-input", "with --strict, nothing may be ignored: " + join(subject.ignored, "; "));
    conform::Result result = conform::explain(model, question.observations, budget_);
    result.states += report_.result.states;
    report_ = {{subject.scenario, subject.variant, subject.description},
               std::move(question.observations.sequence),
               history_.events,
               question.events_followed,
               std::move(result)};
    report_.subject.ignored = subject.ignored;
    report_.subject.result.warnings = subject.warnings;
    std::vector<std::string>& assumptions = report_.subject.result.assumptions;
    assumptions = model.assumptions;
    assumptions.insert(assumptions.end(), subject.assumptions.begin(), subject.assumptions.end());
    return report_.result.outcome != Conformity::Refused || report_.result.explained < question.without_reuse;
  }

  const Arguments& arguments_;
  kube::Recipe recipe_;
  kube::history::History history_;
  driver::Checker checker_;
  Budget& budget_;
  report::ConformanceReport report_;
};

Delivery publish_hearing(const Arguments& arguments, const report::ConformanceReport& report) {
  Delivery delivery{.text = arguments.json ? to_json(report) : to_text(report)};
  if (report.result.outcome != Conformity::Inconclusive)
    delivery.status = report.result.outcome == Conformity::Explained ? Exit::Holds : Exit::Violated;
  return delivery;
}

}  // namespace

Exit run_conform(const Arguments& arguments, Supervisor& supervisor) {
  if (arguments.histories.empty()) refuse("usage", "conform needs --history FILE", {}, "see 'kuberace conform --help'");
  supervisor.if_cut_short([&arguments](const report::CheckReport& so_far) {
    return publish_hearing(arguments, {.subject = so_far, .result = {.why_open = so_far.result.stopped}});
  });
  const Files files = library_of(arguments);
  report::ConformanceReport report;
  try {
    supervisor.spend([&](Budget& budget) { report = Hearing(arguments, files, budget).run(); });
  } catch (const InputError& error) {
    throw InputError(with_own_hint(error.diagnostic()));
  }
  report.subject.seconds = supervisor.seconds();
  std::ranges::for_each(report.subject.result.warnings, warn);
  return supervisor.outlet.close(publish_hearing(arguments, report));
}

}  // namespace kr::cli
