#include "check/certify.hpp"

#include <set>

#include "search/projection.hpp"

namespace kr::check {

const core::Property::Case& certify_run(smt::Solver& solver, const core::Model& model, const core::Property& property,
                                        int blame, const core::Run& run) {
  const bool witness = property.kind == core::PropertyKind::Reachable;
  const core::Evaluator value_of = core::evaluator(model.pool, run.last(), run.before_last());
  const auto decided = std::ranges::find_if(property.cases, [&](const core::Property::Case& instance) {
    return (witness || instance.blame == blame) && (value_of(instance.condition) != 0) == witness;
  });
  if (decided == property.cases.end() || !solver.follows(run) ||
      solver.true_at_end(decided->condition, run) != witness) {
    throw InternalError("Z3 rejects the trace that the search found for " + property.name);
  }
  return *decided;
}

namespace {

// To the condition, all the actions that write nothing that it reads are one step that changes nothing.
bool is_preserved(smt::Solver& solver, const core::Model& model, core::Expr condition) {
  const std::vector<int> read = model.pool.reads({&condition, 1});
  const auto is_read = [&](const core::Update& update) { return std::ranges::binary_search(read, update.slot); };
  const bool survives_idling = solver.preserves({.fires = core::kTrue}, condition);
  return std::ranges::all_of(model.actions, [&](const core::Action& action) {
    return action.fires == core::kFalse || (survives_idling && std::ranges::none_of(action.updates, is_read)) ||
           solver.preserves(action, condition);
  });
}

}  // namespace

void certify_holds(smt::Solver& solver, const core::Model& model, const core::Property& property,
                   search::Space& space) {
  std::set<core::Expr> conjuncts;
  for (const core::Property::Case& instance : property.cases) {
    for (const core::Expr conjunct : model.pool.conjuncts(instance.condition)) conjuncts.insert(conjunct);
  }
  // What every action preserves, from any state, needs no second look at the transitions. But that takes a query for
  // each action, which costs more than a look at a few.
  constexpr std::uint64_t kFewStates = 2'000;
  if (property.of_steps && space.states() > kFewStates)
    std::erase_if(conjuncts, [&](core::Expr conjunct) { return is_preserved(solver, model, conjunct); });
  std::vector<core::Valuations> tables;
  tables.reserve(conjuncts.size());
  for (const core::Expr conjunct : conjuncts) tables.emplace_back(model.pool, conjunct);
  search::project(space, model.pool, tables, property.of_steps);
  auto table = tables.begin();
  for (const core::Expr conjunct : conjuncts) {
    if (!solver.true_in_all(conjunct, *table++)) {
      throw InternalError("Z3 finds " + property.name + " false where the search found it true");
    }
  }
}

}  // namespace kr::check
