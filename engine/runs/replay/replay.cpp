#include "runs/replay/replay.hpp"

#include "check/decision.hpp"
#include "check/failure.hpp"
#include "check/trace/narrate.hpp"
#include "runs/replay/follow.hpp"
#include "runs/replay/scope.hpp"
#include "runs/replay/sequel.hpp"

namespace kr::replay {
namespace {

std::optional<int> blame_in(const core::Model& model, const core::Property& property, const trace::Timeline& trace) {
  for (const core::Property::Case& instance : property.cases) {
    if (trace.objects.empty() ? instance.blame == 0 : is_same_name(model.origins[instance.blame], trace.objects[0]))
      return instance.blame;
  }
  return {};
}

// One try at a trace, within one scope.
class Hearing {
 public:
  Hearing(const core::Model& model, const search::Problem& scope, const core::Property& property,
          const trace::Timeline& trace, bool only_the_blamed, Budget& budget)
      : model_(model),
        property_(property),
        trace_(trace),
        budget_(budget),
        inspector_(model, scope, budget),
        judge_(inspector_, property, blame_in(model, property, trace), only_the_blamed),
        result_{.property = property.name, .kind = property.kind} {}

  Replay run() {
    const Followed followed = follow(model_, trace_, inspector_.scope.timed, budget_,
                                     [&](const Followed& each) { return judge_.examine(looped(each)).shows; });
    core::Run run = looped(followed);
    const std::optional<Obstacle>& obstacle = followed.obstacle;
    Finding finding = obstacle && obstacle->kind == Obstacle::Kind::Start ? Finding{} : judge_.examine(run);
    const bool was_open_ended = trace_.loop_start || trace_.waiting_from;
    if (!finding.shows && !obstacle && was_open_ended && property_.claim != core::Claim::Safety)
      finding = carry_on(inspector_, judge_, property_, run, std::move(finding));

    if (meets_error(finding.shows ? finding.run : run)) return std::move(result_);
    if (finding.shows) {
      result_.outcome =
          property_.kind == core::PropertyKind::Reachable ? Replay::Outcome::Reaches : Replay::Outcome::Violates;
      result_.timeline = judge_.certify(finding);
    } else if (obstacle && obstacle->kind == Obstacle::Kind::Error) {
      run.actions.push_back(obstacle->action);
      fail(check::Purpose::Kind::StepError, run);
      return std::move(result_);
    } else {
      clear(run, finding, obstacle);
    }
    if (finding.amount) {
      result_.allowed = property_.claim == core::Claim::Rate ? finding.instance->most : finding.instance->time;
      result_.window = property_.claim == core::Claim::Rate ? finding.instance->time : 0;
    }
    for (size_t step = 0; step < result_.timeline.steps.size(); ++step) {
      if (step >= followed.recorded.size() || !followed.recorded[step]) result_.added.push_back(step);
    }
    if (!result_.added.empty()) result_.detour = followed.detour;
    return std::move(result_);
  }

 private:
  static core::Run looped(const Followed& followed) {
    core::Run run = prefix(followed.run, followed.run.actions.size());
    run.loop_start = followed.loop_start;
    return run;
  }

  std::optional<core::Run> timed(const core::Run& run) {
    return check::realize(inspector_.solver, model_, run, inspector_.scope.timed);
  }

  bool fail(check::Purpose::Kind kind, const core::Run& run) {
    result_.outcome = Replay::Outcome::Fails;
    result_.error = check::describe_error(model_, {&property_}, kind, timed(run).value());
    return true;
  }

  bool meets_error(const core::Run& run) {
    for (size_t at = 0; at < run.states.size(); ++at) {
      const auto occurs = [&](bool across) {
        return [&, across](const core::Remark& error) {
          return inspector_.across(error.when, run.states[across ? at - 1 : at], run.states[at]) != 0;
        };
      };
      if (property_.of_steps && at > 0 && std::ranges::any_of(property_.errors, occurs(true)))
        return fail(check::Purpose::Kind::StepError, prefix(run, at));
      if (std::ranges::any_of(model_.errors, occurs(false)) ||
          (!property_.of_steps && std::ranges::any_of(property_.errors, occurs(false))))
        return fail(check::Purpose::Kind::StateError, prefix(run, at));
    }
    return false;
  }

  // The run is told whole, with its longest wait or its busiest window marked if that lies within it.
  void clear(const core::Run& run, const Finding& finding, const std::optional<Obstacle>& obstacle) {
    const bool open = obstacle ? obstacle->kind == Obstacle::Kind::Limit : !finding.flaw.certain;
    result_.outcome = obstacle ? Replay::Outcome::Impossible : Replay::Outcome::Harmless;
    if (open) result_.outcome = Replay::Outcome::Inconclusive;
    result_.obstacle = obstacle;
    result_.why = obstacle ? obstacle->why : finding.flaw.why;

    const core::Run& longer = finding.run.actions.size() > run.actions.size() ? finding.run : run;
    core::Run told = prefix(longer, longer.actions.size());
    told.stretch = finding.run.stretch;
    std::optional<core::Run> stretched = timed(told);
    const std::optional<core::Run::Stretch> stretch = stretched ? told.stretch : std::nullopt;
    told.stretch.reset();
    trace::Timeline& timeline = result_.timeline;
    timeline = trace::narrate(model_, stretched ? *stretched : timed(told).value());
    timeline.shortest = false;
    timeline.worst_case = finding.amount;
    if (!stretch) return;
    if (property_.claim == core::Claim::Deadline) timeline.waiting_from = stretch->from;
    int count = 0;
    for (const size_t step : finding.counted) timeline.steps[step].count = ++count;
  }

  const core::Model& model_;
  const core::Property& property_;
  const trace::Timeline& trace_;
  Budget& budget_;
  Inspector inspector_;
  Judge judge_;
  Replay result_;
};

}  // namespace

Replay replay(const core::Model& model, const core::Property& property, const trace::Timeline& trace, bool reduce,
              Budget& budget) {
  const auto hear = [&](const search::Problem& scope, bool only_the_blamed) {
    return Hearing(model, scope, property, trace, only_the_blamed, budget).run();
  };
  const auto decides = [](const Replay& result) { return result.outcome >= Replay::Outcome::Reaches; };
  if (!reduce) {
    if (Replay whole = hear({model, {}}, false); decides(whole)) return whole;
  }
  const std::vector<int> actions = actions_of(model, trace);
  Replay result = hear(scope_of(model, property, actions, {}, budget), false);

  // A prover asks about one object at a time, and so may have left out more.
  const std::optional<int> blame = blame_in(model, property, trace);
  if (decides(result) || property.kind != core::PropertyKind::Invariant || !blame ||
      std::ranges::all_of(property.cases, [&](const core::Property::Case& each) { return each.blame == blame; }))
    return result;
  Replay narrower = hear(scope_of(model, property, actions, blame, budget), true);
  return decides(narrower) ? narrower : result;
}

}  // namespace kr::replay
