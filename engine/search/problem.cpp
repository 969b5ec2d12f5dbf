#include "search/problem.hpp"

#include "core/stall.hpp"

namespace kr::search {

using core::Expr;

Problem::Problem(core::Model searched, std::vector<core::Goal> sought)
    : model(std::move(searched)),
      goals(std::move(sought)),
      layout(model.slots),
      probes(2),
      ceilings(model.actions.size()) {
  core::Pool& pool = model.pool;
  Expr stalls = core::kFalse;
  for (size_t index = 0; index < model.actions.size(); ++index) {
    const core::Action& action = model.actions[index];
    live_actions += action.fires != core::kFalse ? 1 : 0;
    if (!model.timed(action)) continue;
    timed.push_back(static_cast<int>(index));
    probes[kClockProbe].push_back(action.guard);
    stalls = pool.either(stalls, core::stalls(pool, action.guard, action.after, action.within));
    Ceilings& family = ceilings[action.family];
    if (model.waits(action)) family.after = std::max(family.after, pool.range(action.after).hi);
    if (pool.range(action.within).lo < kUnbounded) {
      family.within = std::max(family.within, pool.range(core::split_duration(pool, action.within).finite).hi);
    }
  }
  for (size_t index = 0; index < model.actions.size(); ++index) ceilings[index] = ceilings[model.actions[index].family];
  probes[kStallProbe] = {stalls};

  for (const core::Goal& goal : goals) {
    core::Probe& probe = probes.emplace_back(core::Probe{goal.state});
    std::vector<int>& steps = waiting.emplace_back();
    for (const auto& [index, when] : goal.steps) {
      const Expr met = pool.both(model.actions[index].guard, when);
      if (model.waits(model.actions[index])) {
        steps.push_back(index);
        probe.push_back(met);
      } else {
        probe[0] = pool.either(probe[0], met);
      }
    }
  }
}

}  // namespace kr::search
