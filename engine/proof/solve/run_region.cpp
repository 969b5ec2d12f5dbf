#include "proof/solve/run_region.hpp"

#include "check/agenda.hpp"
#include "core/reduce.hpp"
#include "proof/solve/open_run.hpp"

namespace kr::solve {
namespace {

using core::Claim;
using Case = core::Property::Case;

// Cuts a rate's run off at the first step too many, since the rest would only narrow the region.
bool crowd_window(OpenRun& open_run, const core::Run& run, const Case& rate, bool fixed_bound) {
  const Linear most = open_run.value(0, rate.most_term);
  const size_t first = run.instant_loop ? run.loop_start.value() + 1 : run.stretch.value().from;
  Int counted = 0;
  size_t last = first;
  for (size_t state = first; state <= run.actions.size() && !(fixed_bound && counted > rate.most); ++state) {
    const bool named = !rate.actions || std::ranges::binary_search(*rate.actions, run.actions[state - 1]);
    if (!named || !open_run.is_true(state, rate.condition)) continue;
    counted += rate.weight;
    last = state;
  }
  if (run.instant_loop) return counted > 0 && open_run.repeat(OpenRun::Pace::Instant);
  open_run.require(below(most, Linear::number(counted)));
  open_run.require(at_most(open_run.entered(last) - open_run.entered(first), open_run.value(0, rate.time_term)));
  return open_run.follow(last);
}

// The property then has the same truth at every moment as it has at the point.
void keep_truths(OpenRun& open_run, const core::Run& run, const Case& instance) {
  for (size_t state = 0; state <= run.actions.size(); ++state) {
    for (const core::Expr expr : {instance.condition, instance.premise, instance.assuming})
      open_run.is_true(state, expr);
  }
}

bool decides(OpenRun& open_run, const core::Model& open, const core::Property& property,
             const check::Decider& decider) {
  const core::Run& run = decider.run;
  const Case& instance = property.cases.at(decider.instance);
  const size_t end = run.actions.size();
  if (property.claim == Claim::Safety) {
    const bool sought = property.kind == core::PropertyKind::Reachable;
    return open_run.is_true(end, instance.condition) == sought && open_run.follow(end);
  }
  if (property.claim == Claim::Rate)
    return crowd_window(open_run, run, instance, open.pool.is_constant(instance.most_term));
  keep_truths(open_run, run, instance);
  if (run.loop_start)
    return (property.claim == Claim::Deadline || open_run.is_fair()) && open_run.repeat(OpenRun::Pace::Passing);
  const Linear waited = open_run.entered(end + 1) - open_run.entered(run.stretch.value().from);
  open_run.require(below(open_run.value(0, instance.time_term), waited));
  return open_run.follow(end, OpenRun::Ending::Lingers);
}

template <class Decide>
std::optional<Polyhedron> region_of(core::Model& open, const Cone& cone, const core::Run& run, const Point& point,
                                    const Decide& decide) {
  try {
    OpenRun open_run(open, cone, run, point);
    return decide(open_run) ? open_run.region() : std::nullopt;
  } catch (const core::Overflow&) {
    return {};
  }
}

}  // namespace

Cone::Cone(core::Model open, const std::vector<std::string>& properties, Budget& budget) {
  check::Agenda agenda = check::make_agenda(open, check::select_properties(open, properties), false);
  core::reduce(open, agenda.goals, budget);
  for (const core::Action& action : open.actions) actions.push_back(action.guard != core::kFalse);
  for (const core::Slot& slot : open.slots) slots.push_back(!slot.range.single());
}

std::optional<Polyhedron> where_run_decides(core::Model& open, const Cone& cone, const core::Property& property,
                                            const check::PropertyResult& found, const Point& point) {
  const check::Decider& decider = found.decider.value();
  return region_of(open, cone, decider.run, point,
                   [&](OpenRun& open_run) { return decides(open_run, open, property, decider); });
}

std::optional<Polyhedron> where_run_fails(core::Model& open, const Cone& cone,
                                          const std::vector<const core::Property*>& properties, const core::Run& run,
                                          const Point& point) {
  for (const core::Run::Waited& clock : run.final_clocks) {
    if (auto region =
            region_of(open, cone, run, point, [&](OpenRun& open_run) { return open_run.stop_time(clock.action); }))
      return region;
  }
  return region_of(open, cone, run, point, [&](OpenRun& open_run) {
    const size_t end = run.actions.size();
    const auto any_in = [&](size_t state, const std::vector<core::Remark>& errors) {
      return std::ranges::any_of(errors,
                                 [&](const core::Remark& error) { return open_run.try_true(state, error.when); });
    };
    if (end > 0 && any_in(end - 1, open.actions[run.actions.back()].errors))
      return open_run.follow(end, OpenRun::Ending::Fails);
    const auto fails = [&](const core::Property* property) {
      return (end > 0 || !property->of_steps) && any_in(end, property->errors);
    };
    return (any_in(end, open.errors) || std::ranges::any_of(properties, fails)) && open_run.follow(end);
  });
}

}  // namespace kr::solve
