// Time stands still only while some action is due. If a due action can always be taken, taking it clears its clock, so
// only one with no time at all can be due again, and then only if a step makes it so, or leaves it so.
#include <map>

#include "core/reduce.hpp"
#include "proof/reach/attempt.hpp"
#include "proof/reach/reach.hpp"

namespace kr::reach {
namespace {

// For each move, those that it may make due at once.
using Prompts = std::map<size_t, std::vector<size_t>>;

bool has_cycle(Prompts prompts) {
  const auto is_last = [&](const auto& entry) {
    return std::ranges::none_of(entry.second, [&](size_t next) { return prompts.contains(next); });
  };
  while (std::erase_if(prompts, is_last) > 0) {
  }
  return !prompts.empty();
}

bool shown_to_pass(System& system, Unrolling& unrolling) {
  core::Pool& pool = system.pool;
  z3::solver solver = unrolling.solver();
  solver.add(unrolling.in_range());
  const auto possible = [&](Expr condition) {
    if (condition == core::kFalse) return false;
    solver.push();
    solver.add(unrolling.at(condition));
    const bool found = satisfiable(solver.check());
    solver.pop();
    return found;
  };
  for (const core::Action& action : system.model.actions) {
    const Expr deadline = pool.make(core::Op::Max, action.within, pool.constant(0));
    if (possible(pool.both(action.guard, pool.less(deadline, action.after)))) return false;
  }
  std::map<size_t, Expr> urgent;
  for (size_t move = 0; move < system.moves.size(); ++move) {
    const core::Action& action = system.model.actions[system.moves[move].action];
    const Expr due = pool.both(action.guard, pool.less(action.within, pool.constant(1)));
    if (possible(due)) urgent.emplace(move, due);
  }
  Prompts prompts;
  for (const auto& [move, due] : urgent) {
    const Expr taken = pool.both(due, system.moves[move].fires);
    for (const auto& [other, other_due] : urgent) {
      const Expr not_yet = other == move ? core::kTrue : pool.negate(other_due);
      if (possible(pool.both(taken, pool.both(not_yet, system.before(move, other_due)))))
        prompts[move].push_back(other);
    }
  }
  return !has_cycle(std::move(prompts));
}

}  // namespace

bool time_always_passes(const core::Model& model, core::Expr assumption, Budget& budget) {
  constexpr Millis kTime = 10'000;
  if (std::ranges::none_of(model.actions, [&](const core::Action& action) { return model.may_stop_time(action); }))
    return true;
  budget.announce("whether time can stop");
  core::Model reduced = model;
  std::vector<core::Goal> no_goals;
  core::reduce(reduced, no_goals, budget);
  System system(reduced, assumption, std::vector<bool>(model.actions.size()));
  bool passes = false;
  attempt(system, budget, kTime, [&](Unrolling& unrolling, Budget& share) {
    const bool shown = shown_to_pass(system, unrolling);
    share.check();
    passes = shown;
  });
  return passes;
}

}  // namespace kr::reach
