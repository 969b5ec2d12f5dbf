#include "check/decision.hpp"

#include "check/certify.hpp"
#include "check/trace/dependence.hpp"
#include "check/trace/narrate.hpp"
#include "check/trace/regroup.hpp"

namespace kr::check {

std::optional<core::Run> realize(smt::Solver& solver, const core::Model& model, core::Run run,
                                 const std::vector<int>& clocked) {
  if (!replay(model, run) || !solver.follows(run)) throw InternalError("a run was found that the model does not have");
  smt::Schedule schedule = solver.schedule(run, clocked, {});
  if (!schedule.fits()) return {};
  run.times = std::move(schedule.times);
  run.round_time = schedule.round_time;
  return run;
}

void record_decision(smt::Solver& solver, const core::Model& model, const core::Property& property,
                     const Discovery& found, PropertyResult& result) {
  core::Run run{found.run.initial, trace::regroup(model, found.run)};
  run = run.actions == found.run.actions ? found.run : realize(solver, model, run, found.clocked).value_or(found.run);
  const core::Property::Case& decided = certify_run(solver, model, property, found.blame, run);
  trace::Timeline timeline = trace::narrate(model, run);
  timeline.start.insert(timeline.start.begin(), found.settings.begin(), found.settings.end());
  timeline.outcome = trace::outcome(model, decided, run);
  trace::add_dependence(model, property, decided, run, timeline);
  timeline.shortest = found.shortest;
  if (decided.blame != 0) timeline.objects.push_back(model.origins[decided.blame]);

  result.verdict = property.kind == core::PropertyKind::Invariant ? Verdict::Violated : Verdict::Holds;
  result.certified = true;
  if (!result.decider) result.decider = {run, static_cast<size_t>(&decided - property.cases.data()), found.clocked};
  result.timelines.push_back(std::move(timeline));
  std::ranges::stable_sort(result.timelines, {}, [](const trace::Timeline& each) { return each.steps.size(); });
}

void mark_vacuous(const core::Property& property, PropertyResult& result) {
  result.vacuous = true;
  result.note = "its trigger never occurs" + (property.advice.empty() ? "" : ": " + property.advice);
}

}  // namespace kr::check
