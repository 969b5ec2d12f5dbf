#include "cli/replay.hpp"

#include <fmt/core.h>

#include <iostream>

#include "base/text.hpp"
#include "check/agenda.hpp"
#include "check/trace/variation.hpp"
#include "cli/replay_part.hpp"
#include "cli/replay_source.hpp"
#include "cli/terminal.hpp"
#include "cli/trace_files.hpp"
#include "driver/arena.hpp"
#include "driver/exact/exact.hpp"
#include "driver/gate/findings.hpp"
#include "kube/objects/relations.hpp"
#include "report/replay.hpp"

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
  Replayer(const trace::Saved& saved, const Arguments& given, const Files& files, Budget& budget)
      : saved_(saved), trace_(saved.timeline), given_(given), programs_(files), budget_(budget) {}

  [[nodiscard]] bool has_decided() const { return best_ && best_->replay.decides(); }

  // The check that found it may have made more slots.
  void try_subject(const kube::Subject& first) {
    std::optional<kube::Subject> subject = first;
    for (int round = 0; subject && round <= driver::kMostEnlargements && !has_steps(*subject); ++round)
      subject = driver::enlarged(*subject);
  }

  report::ReplayReport result() {
    if (!best_) throw InputError(refusal_.value());
    return std::move(*best_);
  }

 private:
  // The model in which the trace gets furthest has the likeliest reason.
  void give_up(size_t progress, Diagnostic why) {
    if (refusal_ && progress <= progress_) return;
    progress_ = progress;
    refusal_ = std::move(why);
  }

  // A run that was made by hand may name no property, and is then held to all that `check` would be.
  [[nodiscard]] std::vector<const core::Property*> properties_in(const core::Model& model,
                                                                 const kube::Subject& subject) const {
    if (!given_.request.properties.empty()) return check::select_properties(model, given_.request.properties);
    if (!saved_.property.empty()) return check::select_properties(model, {saved_.property});
    std::vector<const core::Property*> properties = check::select_properties(model, subject.properties);
    const auto witnessed = [](const core::Property* each) { return each->kind == core::PropertyKind::Reachable; };
    if (!std::ranges::all_of(properties, witnessed)) std::erase_if(properties, witnessed);
    return properties;
  }

  void lacks_step(const evaluate::Stepper& stepper, size_t step) {
    const std::string& id = trace_.steps[step].id;
    const std::string nearest = replay::suggest_step(stepper, id);
    give_up(step, {"missing-action",
                   fmt::format("step {} of the trace is {}, an action that the model no longer has", step + 1, id),
                   {},
                   nearest.empty() ? "check the model again, with --trace-dir, for a new trace" : nearest});
  }

  // False if the model lacks one of the trace's steps.
  bool has_steps(const kube::Subject& subject) {
    std::optional<replay::Arena> arena(std::in_place, driver::arena_for(programs_, subject), budget_);
    Variation variation = trace::variation_in(trace_.start, arena->outline());
    for (const auto& [name, setting] : given_.request.settings) variation.settings.erase(name);
    if (!variation.settings.empty() || !variation.sizes.empty())
      arena.emplace(driver::arena_for(programs_, subject, variation), budget_);
    bool has_all = false;
    for (const replay::Renumbering& renumbering : numberings_of(saved_, subject)) {
      const replay::Script script = replay::script_of(arena->stepper(), trace_, renumbering);
      has_all = has_all || script.is_whole();
      if (!script.is_whole()) lacks_step(arena->stepper(), script.steps.size());
      if (script.is_whole() && !has_decided()) try_script(*arena, script, subject, variation);
    }
    return has_all;
  }

  void try_script(replay::Arena& arena, const replay::Script& script, const kube::Subject& subject,
                  const Variation& variation) {
    for (const core::Property* property : properties_in(arena.outline(), subject)) {
      replay::Brief brief{script, property->name, {}, given_.options.reduce};
      if (property->name == saved_.property && !trace_.objects.empty()) brief.blamed = trace_.objects.front();
      Replay result = replay::replay(arena, brief, budget_);
      if (best_ && result.outcome <= best_->replay.outcome) continue;
      const std::vector<trace::Change> varied = trace::changes_for(variation);
      result.timeline.start.insert(result.timeline.start.begin(), varied.begin(), varied.end());
      best_ = {{subject.scenario, subject.variant, subject.description}, trace_.steps, std::move(result)};
      check::Result& about = best_->subject.result;
      about.assumptions = arena.outline().assumptions;
      std::ranges::copy(subject.assumptions, std::back_inserter(about.assumptions));
      about.warnings = subject.warnings;
      about.limits_reached = subject.limits;
    }
  }

  const trace::Saved& saved_;
  const trace::Timeline& trace_;
  const Arguments& given_;
  driver::Programs programs_;
  Budget& budget_;
  std::optional<report::ReplayReport> best_;
  std::optional<Diagnostic> refusal_;
  size_t progress_ = 0;
};

// If it is the trace's own cap that shows something, that goes into the arguments.
report::ReplayReport replay_in(const kube::Subject& subject, const trace::Saved& saved, Arguments& arguments,
                               const Arguments& given, const Files& files, Budget& budget) {
  Replayer replayer(saved, given, files, budget);
  replayer.try_subject(subject);
  // The check that found it may have had its DaemonSets only take room.
  if (!replayer.has_decided() && subject.cluster && subject.cluster->autoscaler && has_daemon_set(*subject.cluster)) {
    kube::Request whole = arguments.request;
    whole.splits = false;
    replayer.try_subject(kube::load(whole, files).front());
  }
  const std::optional<Setting> cap = replica_cap_of(saved, subject);
  if (!cap || replayer.has_decided()) return replayer.result();
  kube::Request request = arguments.request;
  request.settings[kReplicaCap] = *cap;
  const kube::Subject capped = kube::load(request, files).front();
  if (capped.limits != subject.limits) replayer.try_subject(capped);
  report::ReplayReport report = replayer.result();
  if (report.subject.result.limits_reached != subject.limits) arguments.request = request;
  return report;
}

core::PropertyKind kind_named(const std::string& name) {
  using enum core::PropertyKind;
  for (const core::PropertyKind kind : {Reachable, Liveness, Rate}) {
    if (name == name_of(kind)) return kind;
  }
  return Invariant;
}

// A picture of a blocked schedule would pass for a fix, so it has to say what becomes of the other schedules.
trace::Saved::Checked check_the_rest(kube::Subject subject, const std::string& property, const Arguments& arguments,
                                     const Files& files, Budget& whole) {
  constexpr Millis kPatience = 20'000;
  subject.properties = {property};
  subject.effort = kube::Effort::Trial;
  Budget budget(whole, whole.has_deadline() ? std::nullopt : std::optional(kPatience));
  check::Result result;
  try {
    result = driver::Checker(files, arguments.options).check(subject, budget);
  } catch (const Stopped& stopped) {
    result.stopped = stopped.what();
  } catch (const InputError& error) {
    result.stopped = error.diagnostic().message;
  }
  if (const std::vector<gate::Finding> found = gate::violations_in(result); !found.empty())
    return {name_of(check::Verdict::Violated), gate::without_places(found.front().run().outcome)};
  if (result.error || result.properties.empty() || result.verdict() != check::Verdict::Holds)
    return {name_of(check::Verdict::Inconclusive), result.stopped.empty() ? "" : "It stopped: " + result.stopped + '.'};
  return {name_of(check::Verdict::Holds),
          result.limits_reached.empty()
              ? ""
              : "That is within a scope limit: " + abridged(result.limits_reached, "; ") + '.'};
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
  saved.checked = report.checked;
  saved.timeline.outcome = fmt::format("The trace is not reproduced: {}.", gist(report));
  if (replay.obstacle && replay.obstacle->kind != replay::Obstacle::Kind::Start) {
    const trace::Step& step = report.recorded[replay.obstacle->step];
    saved.refused = {step.actor, step.text, replay.obstacle->why};
    saved.timeline.outcome.clear();  // It counts the recorded steps, and the replay may have added some.
  }
  return saved;
}

Delivery publish_replay(const Arguments& arguments, const report::ReplayReport& report) {
  Delivery delivery{.text = arguments.json ? to_json(report) : coloured(to_text(report), arguments.colour)};
  if (report.replay.outcome != Replay::Outcome::Inconclusive)
    delivery.status = report.replay.outcome == Replay::Outcome::Violates ? Exit::Violated : Exit::Holds;
  return delivery;
}

// `known` has as much as has been read of the trace and its subject.
LastWords cut_short_with(const Arguments& given, report::ReplayReport known) {
  return [&given, known = std::move(known)](const report::CheckReport& so_far) {
    report::ReplayReport report = known;
    report.replay.outcome = Replay::Outcome::Inconclusive;
    report.replay.why = "the replay was cut short: " + so_far.result.stopped;
    return publish_replay(given, report);
  };
}

}  // namespace

Exit run_replay(const Arguments& given, Supervisor& supervisor) {
  report::ReplayReport report;
  supervisor.if_cut_short(cut_short_with(given, report));
  const trace::Saved saved = read_trace(given.request.targets.front());
  report.replay = {.property = saved.property, .kind = kind_named(saved.kind)};
  supervisor.if_cut_short(cut_short_with(given, report));
  if (given.output) trace::require_room_for_trace(*given.output);
  Arguments arguments = restore_source(given, saved.source);
  // Services are in the model only if a property looks at them.
  if (arguments.request.properties.empty() && !saved.property.empty()) arguments.request.properties = {saved.property};
  const Files files = library_of(arguments);
  const kube::Subject subject = load_for_replay(arguments, given, files);
  report.subject = {subject.scenario, subject.variant, subject.description};
  supervisor.if_cut_short(cut_short_with(given, report));
  for (const std::string& warning : subject.warnings) warn(warning);

  supervisor.spend([&](Budget& budget) {
    report = replay_in(subject, saved, arguments, given, files, budget);
    if (!arguments.output || report.replay.outcome >= Replay::Outcome::Reaches ||
        report.replay.kind == core::PropertyKind::Reachable)
      return;
    report.checked = check_the_rest(subject, report.replay.property, arguments, files, budget);
  });
  if (report.replay.error) {
    std::cerr << report::to_text(*report.replay.error);
    return Exit::BadInput;
  }
  Delivery delivery = publish_replay(arguments, report);
  if (arguments.output) {
    trace::Saved again = saved_again(report);
    again.source = source_of(arguments, subject.variant, subject.start, *arguments.output);
    delivery.files.push_back({*arguments.output, to_json(again)});
  }
  return supervisor.outlet.close(delivery);
}

}  // namespace kr::cli
