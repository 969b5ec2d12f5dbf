#include "runs/replay/judge.hpp"

#include "check/certify.hpp"
#include "check/certify_temporal.hpp"
#include "check/decision.hpp"
#include "check/trace/narrate.hpp"

namespace kr::replay {

using core::Claim;

Judge::Judge(Inspector& inspector, const core::Property& property, std::optional<int> blame, bool exclusive)
    : inspector_(inspector), property_(property), blame_(blame) {
  for (const Case& instance : property.cases) {
    if (!exclusive || instance.blame == blame) cases_.push_back(&instance);
  }
  std::stable_partition(cases_.begin(), cases_.end(), [&](const Case* instance) { return instance->blame == blame; });
}

Finding Judge::examine(const core::Run& run) {
  switch (property_.claim) {
    case Claim::Safety: return safety(run);
    case Claim::Deadline: return deadline(run);
    case Claim::Rate: return rate(run);
    default: return endless(run);
  }
}

void Judge::prefer(Finding& best, Finding other) const {
  const auto merit = [&](const Finding& finding) {
    const bool blamed = finding.instance != nullptr && finding.instance->blame == blame_;
    return std::tuple(finding.shows, blamed, finding.amount, finding.run.actions.size());
  };
  if (merit(other) > merit(best)) best = std::move(other);
}

// At the end of the run if it can be, so that a trace is not cut short for nothing.
Finding Judge::safety(const core::Run& run) {
  const bool witness = property_.kind == core::PropertyKind::Reachable;
  const size_t first = property_.of_steps ? 1 : 0;
  Finding best{.flaw = {witness ? "it does not get there" : "the invariant is true throughout"}};
  for (const Case* instance : cases_) {
    const auto decides = [&](size_t at) {
      return at >= first &&
             (inspector_.across(instance->condition, run.states[at - first], run.states[at]) != 0) == witness;
    };
    size_t steps = decides(run.actions.size()) ? run.actions.size() : 0;
    while (steps < run.states.size() && !decides(steps)) ++steps;
    if (steps < run.states.size()) prefer(best, {true, instance, prefix(run, steps)});
  }
  return best;
}

std::vector<std::optional<size_t>> Judge::waits(const Case& instance, const core::Run& run) {
  std::vector<std::optional<size_t>> began;
  std::optional<size_t> since;
  for (const core::State& state : run.states) {
    const bool may_begin = property_.claim != Claim::Eventually || began.empty();
    if (!since && may_begin && inspector_.value(instance.premise, state) != 0) since = began.size();
    if (inspector_.value(instance.condition, state) != 0) since.reset();
    began.push_back(since);
  }
  return began;
}

bool Judge::awaits(const core::Run& run) {
  return property_.claim == Claim::EventuallyAlways ||
         std::ranges::any_of(cases_, [&](const Case* instance) { return waits(*instance, run).back().has_value(); });
}

bool Judge::fails_for_ever(const Case& instance, const core::Run& run) {
  bool sometimes = false;
  bool always = true;
  for (size_t at = run.loop_start.value(); at < run.states.size(); ++at) {
    if (inspector_.value(instance.assuming, run.states[at]) == 0) return false;
    if (property_.of_steps && at == run.loop_start) continue;
    const core::State& before = run.states[property_.of_steps ? at - 1 : at];
    const bool unmet = inspector_.across(instance.condition, before, run.states[at]) == 0;
    sometimes = sometimes || unmet;
    always = always && unmet;
  }
  return property_.claim == Claim::EventuallyAlways ? sometimes : always && waits(instance, run).back();
}

Finding Judge::endless(const core::Run& run) {
  if (!run.loop_start) return {.flaw = {"it neither loops nor comes to rest"}};
  const auto failing = std::ranges::find_if(cases_, [&](const Case* each) { return fails_for_ever(*each, run); });
  if (failing == cases_.end()) {
    return {.flaw = {property_.claim == Claim::EventuallyAlways ? "in the end the condition stays true"
                                                                : "nothing is left waiting for ever"}};
  }
  if (auto flaw = inspector_.flaw_in_loop(run, property_.claim != Claim::Deadline)) return {.flaw = std::move(*flaw)};
  Finding finding{true, *failing, prefix(run, run.actions.size())};
  finding.run.loop_start = run.loop_start;
  return finding;
}

Finding Judge::deadline(const core::Run& run) {
  Finding best = endless(run);
  if (best.shows) {
    best.amount = kUnbounded;
    return best;
  }
  const Flaw unsettled = best.flaw;
  best.flaw = {"no wait begins"};
  for (const Case* instance : cases_) {
    const std::vector<std::optional<size_t>> began = waits(*instance, run);
    for (size_t last = 0; last < began.size(); ++last) {
      const std::optional<size_t> from = began[last];
      if (from && (last + 1 == began.size() || !began[last + 1])) prefer(best, wait(*instance, run, *from, last));
    }
  }
  if (!unsettled.certain) best.flaw = unsettled;
  return best;
}

// If a deadline runs in each of its states, it cannot last for ever, and doubling comes to an end.
Finding Judge::wait(const Case& instance, const core::Run& run, size_t from, size_t last) {
  for (size_t at = from; at <= last; ++at) {
    if (inspector_.has_deadline(run.states[at])) continue;
    Finding finding{true, &instance, prefix(run, at), kUnbounded};
    finding.run.loop_start = at;
    return finding;
  }
  const auto lasting = [&](Millis time) { return core::Run::Stretch{from, last + 1, {time, kUnbounded}}; };
  const Millis can =
      walk::longest_wait(instance.time, [&](Millis time) { return inspector_.can_time(run, last, lasting(time)); });
  Finding finding{can > instance.time, &instance, prefix(run, last), can};
  finding.run.stretch = lasting(can);
  return finding;
}

std::vector<size_t> Judge::counted_steps(const Case& instance, const core::Run& run) {
  std::vector<size_t> counted;
  for (size_t step = 0; step < run.actions.size(); ++step) {
    if (instance.actions && !std::ranges::binary_search(*instance.actions, run.actions[step])) continue;
    if (inspector_.across(instance.condition, run.states[step], run.states[step + 1]) != 0) counted.push_back(step);
  }
  return counted;
}

Finding Judge::rate(const core::Run& run) {
  Finding best{.flaw = {"no step is counted"}};
  for (const Case* instance : cases_) {
    Finding finding = instant_loop(*instance, run);
    prefer(best, finding.shows ? std::move(finding) : busiest_window(*instance, run));
  }
  return best;
}

Finding Judge::instant_loop(const Case& instance, const core::Run& run) {
  const std::vector<size_t> counted = counted_steps(instance, run);
  if (!run.loop_start || counted.empty() || counted.back() < *run.loop_start) return {};
  for (size_t step = *run.loop_start; step < run.actions.size(); ++step) {
    if (inspector_.value(inspector_.model.actions[run.actions[step]].after, run.states[step]) > 0) return {};
  }
  Finding finding{true, &instance, prefix(run, run.actions.size()), kUnbounded};
  finding.run.loop_start = run.loop_start;
  finding.run.instant_loop = true;
  return inspector_.flaw_in_loop(finding.run, false) ? Finding{} : finding;
}

Finding Judge::busiest_window(const Case& instance, const core::Run& run) {
  const std::vector<size_t> counted = counted_steps(instance, run);
  if (counted.empty()) return {};
  const auto window = [&](size_t first, size_t last) {
    return core::Run::Stretch{counted[first] + 1, counted[last] + 1, {0, instance.time}};
  };
  const auto [first, end] = walk::busiest_window(counted.size(), [&](walk::Window tried) {
    return inspector_.can_time(run, counted[tried.last] + 1, window(tried.first, tried.last));
  });
  const std::span inside = std::span(counted).subspan(first, end - first + 1);
  const core::Int amount = std::ssize(inside) * instance.weight;
  Finding finding{
      amount > instance.most, &instance, prefix(run, counted[end] + 1), amount, {inside.begin(), inside.end()}};
  finding.run.stretch = window(first, end);
  return finding;
}

trace::Timeline Judge::certify(const Finding& finding) {
  const core::Model& model = inspector_.model;
  smt::Solver& solver = inspector_.solver;
  const std::optional<core::Run> run = check::realize(solver, model, finding.run, inspector_.scope.timed);
  if (!run) throw InternalError("Z3 finds no timestamps for a run against " + property_.name);
  const Case* instance = finding.instance;
  trace::Timeline timeline = trace::narrate(model, *run);
  if (property_.claim == Claim::Safety) {
    instance = &check::certify_run(solver, model, property_, instance->blame, *run);
    timeline.outcome = trace::outcome(model, *instance, *run);
  } else {
    const check::Evidence evidence =
        check::certify_temporal(solver, model, inspector_.scope, property_, *instance, *run, finding.amount);
    int count = 0;
    for (const size_t step : evidence.counted) timeline.steps[step].count = ++count;
    timeline.waiting_from = evidence.waiting_from;
    timeline.worst_case = finding.amount;
    timeline.outcome =
        format_sentence(model, instance->outcome, core::evaluator(model.pool, run->last(), run->before_last()));
  }
  timeline.shortest = false;
  if (instance->blame != 0) timeline.objects.push_back(model.origins[instance->blame]);
  return timeline;
}

}  // namespace kr::replay
