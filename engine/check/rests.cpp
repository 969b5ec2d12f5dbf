#include "check/rests.hpp"

#include <mutex>

#include "search/path.hpp"

namespace kr::check {

Rests::Rests(search::Problem& problem, core::Probe violations) : runs_(violations.size()) {
  core::Pool& pool = problem.model.pool;
  core::Expr restless = core::kFalse;
  for (const core::Action& action : problem.model.actions) {
    const core::Expr obliged =
        action.fairness == core::Fairness::None ? pool.less(action.within, pool.constant(kUnbounded)) : core::kTrue;
    restless = pool.either(restless, pool.both(action.guard, obliged));
  }
  for (core::Expr& violation : violations) violation = pool.both(violation, pool.negate(restless));
  probe_ = problem.add_probe(std::move(violations));
}

void Rests::look_at_level(search::Space& space, Refiner& refiner) {
  const size_t row_words = core::row_words(space.problem().probes[probe_]);
  std::vector<search::RowSet> targets(runs_.size(), search::RowSet(space.words()));
  std::mutex mutex;
  space.visit(space.level(space.depth()), [&](size_t worker, const core::Word* states, size_t count) {
    search::Stepper& stepper = space.stepper(worker);
    const core::Word* row = stepper.probe_plainly(probe_, stepper.without_zones(states, count), count);
    for (size_t i = 0; i < count; ++i, row += row_words) {
      for (size_t claim = 0; claim < runs_.size(); ++claim) {
        if (!core::row_bit(row, claim) || runs_[claim]) continue;
        const std::scoped_lock lock(mutex);
        targets[claim].insert(states + i * space.words());
      }
    }
  });
  for (size_t claim = 0; claim < runs_.size(); ++claim) {
    if (targets[claim].size() == 0) continue;
    core::Run run = search::path_to(space, space.depth(), std::move(targets[claim])).run;
    run.loop_start = run.actions.size();
    if (refiner.confirm(run)) runs_[claim] = std::move(run);
  }
}

}  // namespace kr::check
