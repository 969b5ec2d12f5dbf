#include "cli/replay.hpp"

#include <fmt/core.h>

#include <iostream>

#include "base/output.hpp"
#include "base/text.hpp"
#include "check/agenda.hpp"
#include "check/trace/variation.hpp"
#include "cli/replay_source.hpp"
#include "cli/supervisor.hpp"
#include "cli/terminal.hpp"
#include "cli/trace_files.hpp"
#include "driver/checker.hpp"
#include "driver/exact/exact.hpp"
#include "report/replay.hpp"
#include "runs/replay/follow.hpp"

namespace kr::cli {
namespace {

using replay::Replay;

// The trace's variant is dropped if today's targets have no scenario for it to be a variant of.
kube::Subject load_for_replay(Arguments& arguments, const Arguments& given, const Files& files) {
  try {
    return kube::load(arguments.request, files).front();
  } catch (const InputError& error) {
    if (given.request.variant || !arguments.request.variant || error.diagnostic().code != "unusable-option") throw;
  }
  arguments.request.variant.reset();
  return kube::load(arguments.request, files).front();
}

class Replayer {
 public:
  Replayer(const kube::Subject& subject, const trace::Saved& saved, const Arguments& given, const Files& files)
      : subject_(subject), saved_(saved), trace_(saved.timeline), given_(given), checker_(files, {}) {}

  report::ReplayReport run(Budget& budget) {
    // The check that found it may have made more slots.
    std::optional<kube::Subject> subject = subject_;
    for (int round = 0; subject && !best_ && round <= driver::kMostEnlargements; ++round) {
      try_subject(*subject, budget);
      subject = with_more_slots(*subject);
    }
    if (!best_) throw InputError(refusal_.value());
    report::CheckReport about{subject_.scenario, subject_.variant, subject_.description};
    about.result.assumptions = std::move(assumptions_);
    std::ranges::copy(subject_.assumptions, std::back_inserter(about.result.assumptions));
    about.result.warnings = subject_.warnings;
    return {std::move(about), trace_.steps, std::move(*best_)};
  }

 private:
  // The model in which the trace gets furthest has the likeliest reason.
  void give_up(size_t progress, Diagnostic why) {
    if (refusal_ && progress <= progress_) return;
    progress_ = progress;
    refusal_ = std::move(why);
  }

  // A run that was made by hand may name no property, and is then held to all that `check` would be.
  [[nodiscard]] std::vector<const core::Property*> properties_in(const core::Model& model) const {
    if (!given_.request.properties.empty()) return check::select_properties(model, given_.request.properties);
    if (!saved_.property.empty()) return check::select_properties(model, {saved_.property});
    std::vector<const core::Property*> properties = check::select_properties(model, subject_.properties);
    const auto witnessed = [](const core::Property* each) { return each->kind == core::PropertyKind::Reachable; };
    if (!std::ranges::all_of(properties, witnessed)) std::erase_if(properties, witnessed);
    return properties;
  }

  void lacks_step(const core::Model& model, size_t step) {
    std::vector<std::string> ids;
    ids.reserve(model.actions.size());
    for (const core::Action& action : model.actions) ids.push_back(action.id);
    const std::string& id = trace_.steps[step].id;
    const std::string nearest = suggest(id, ids);
    give_up(step, {"missing-action",
                   fmt::format("step {} of the trace is {}, an action that the model no longer has", step + 1, id),
                   {},
                   nearest.empty() ? "check the model again, with --trace-dir, for a new trace" : nearest});
  }

  void try_subject(const kube::Subject& subject, Budget& budget) {
    try {
      core::Model model = checker_.model_of(subject);
      Variation variation = trace::variation_in(trace_.start, model);
      for (const auto& [name, setting] : given_.request.settings) variation.settings.erase(name);
      if (!variation.settings.empty() || !variation.sizes.empty()) model = checker_.model_of(subject, variation);
      try_model(model, variation, budget);
    } catch (const InputError& error) {
      const std::string& code = error.diagnostic().code;
      if (code != "too-large" && code != "inapplicable-property") throw;
      give_up(code == "too-large" ? 0 : SIZE_MAX, error.diagnostic());
    }
  }

  void try_model(const core::Model& model, const Variation& variation, Budget& budget) {
    const std::vector<int> actions = replay::actions_of(model, trace_);
    if (const auto missing = std::ranges::find(actions, -1); missing != actions.end())
      return lacks_step(model, missing - actions.begin());
    for (const core::Property* property : properties_in(model)) {
      Replay result = replay::replay(model, *property, trace_, given_.options.reduce, budget);
      if (best_ && result.outcome <= best_->outcome) continue;
      const std::vector<trace::Change> varied = trace::changes_for(variation);
      result.timeline.start.insert(result.timeline.start.begin(), varied.begin(), varied.end());
      best_ = std::move(result);
      assumptions_ = model.assumptions;
    }
  }

  const kube::Subject& subject_;
  const trace::Saved& saved_;
  const trace::Timeline& trace_;
  const Arguments& given_;
  driver::Checker checker_;
  std::optional<Replay> best_;
  std::vector<std::string> assumptions_;
  std::optional<Diagnostic> refusal_;
  size_t progress_ = 0;
};

core::PropertyKind kind_named(const std::string& name) {
  using enum core::PropertyKind;
  for (const core::PropertyKind kind : {Reachable, Liveness, Rate}) {
    if (name == name_of(kind)) return kind;
  }
  return Invariant;
}

trace::Saved saved_again(const report::ReplayReport& report) {
  using Role = trace::Saved::Role;
  const Replay& replay = report.replay;
  trace::Saved saved =
      saved_from(report.subject,
                 {.name = replay.property, .kind = replay.kind, .allowed = replay.allowed, .window = replay.window},
                 replay.timeline);
  if (replay.outcome >= Replay::Outcome::Reaches) {
    saved.role = replay.outcome == Replay::Outcome::Reaches ? Role::Witness : Role::Counterexample;
    return saved;
  }
  saved.role = Role::Run;
  saved.timeline.outcome = fmt::format("The trace is not reproduced: {}.", gist(report));
  if (replay.obstacle && replay.obstacle->kind != replay::Obstacle::Kind::Start) {
    const trace::Step& step = report.recorded[replay.obstacle->step];
    saved.refused = {step.actor, step.text, replay.obstacle->why};
  }
  return saved;
}

}  // namespace

Exit run_replay(const Arguments& given) {
  const trace::Saved saved = read_trace(given.request.targets.front());
  if (given.output) trace::require_room_for_trace(*given.output);
  Arguments arguments = restore_source(given, saved.source);
  const Files files = arguments.library ? Files(*arguments.library) : Files();
  const kube::Subject subject = load_for_replay(arguments, given, files);
  for (const std::string& warning : subject.warnings) warn(warning);

  report::ReplayReport report;
  try {
    Budget::Limits limits = arguments.limits;
    limits.interrupted = &catch_interrupts();
    Budget budget(limits);
    report = Replayer(subject, saved, given, files).run(budget);
  } catch (const Stopped& stopped) {
    report.subject = {subject.scenario, subject.variant, subject.description};
    report.replay = {.outcome = Replay::Outcome::Inconclusive,
                     .property = saved.property,
                     .kind = kind_named(saved.kind),
                     .why = fmt::format("the replay was cut short: {}", stopped.what())};
    arguments.output.reset();
  }
  if (report.replay.error) {
    std::cerr << report::to_text(*report.replay.error);
    return Exit::BadInput;
  }
  if (arguments.output) {
    trace::Saved again = saved_again(report);
    again.source = source_of(arguments, subject.variant, subject.start, *arguments.output);
    write_atomically(*arguments.output, to_json(again));
  }
  std::cout << (arguments.json ? to_json(report) : coloured(to_text(report), arguments.colour));
  if (report.replay.outcome == Replay::Outcome::Inconclusive) return Exit::Inconclusive;
  return report.replay.outcome == Replay::Outcome::Violates ? Exit::Violated : Exit::Holds;
}

}  // namespace kr::cli
