#include "search/path.hpp"

#include "base/error.hpp"

namespace kr::search {
namespace {

Permutation follow(const Permutation& real_names, const Permutation& applied) {
  Permutation next(applied.size());
  for (size_t member = 0; member < applied.size(); ++member) next[applied[member]] = real_names[member];
  return next;
}

Path begin_path(Space& space, const RowSet& marked) {
  Permutation applied;
  for (int initial = 0; initial < std::ssize(space.problem().model.initial); ++initial) {
    std::vector<Word> state = space.stepper().start(initial, applied);
    if (marked.find(state.data()))
      return {{.initial = initial}, std::move(state), follow(space.stepper().symmetry().identity(), applied)};
  }
  throw InternalError("no initial state leads to what the search found");
}

void extend(Path& path, Stepper& stepper, const RowSet& marked) {
  std::vector<Permutation> applied;
  const Successors next = stepper.expand(path.last.data(), 1, &applied);
  std::pair<int, size_t> first{INT_MAX, 0};
  for (size_t i = 0; i < next.count; ++i) {
    if (!marked.find(next.states + i * stepper.words())) continue;
    first = std::min(first, {stepper.symmetry().move_action(core::action_of(next.causes[i]), path.real_names), i});
  }
  const auto [action, chosen] = first;
  if (action == INT_MAX) throw InternalError("a marked state has no marked successor");
  path.run.actions.push_back(action);
  std::copy_n(next.states + chosen * stepper.words(), stepper.words(), path.last.begin());
  path.real_names = follow(path.real_names, applied[chosen]);
}

}  // namespace

RowSet select(Space& space, int depth, const std::function<Word(Stepper&, const Word*, size_t)>& choose) {
  std::vector<RowSet> found(space.workers(), RowSet(space.words()));
  space.visit(space.level(depth), [&](size_t worker, const Word* states, size_t count) {
    for (Word lanes = choose(space.stepper(worker), states, count); lanes != 0; lanes &= lanes - 1) {
      found[worker].insert(states + std::countr_zero(lanes) * space.words());
    }
  });
  return space.pool(std::move(found), true);
}

Path path_along(Space& space, std::vector<RowSet> marked) {
  Path path = begin_path(space, marked.back());
  for (marked.pop_back(); !marked.empty(); marked.pop_back()) extend(path, space.stepper(), marked.back());
  return path;
}

Path path_to(Space& space, int depth, RowSet targets) {
  std::vector<RowSet> marked{std::move(targets)};
  while (depth-- > 0) {
    marked.push_back(select(space, depth, [&](Stepper& stepper, const Word* states, size_t count) {
      const Successors next = stepper.expand(states, count);
      Word lanes = 0;
      for (size_t i = 0; i < next.count; ++i) {
        if (marked.back().find(next.states + i * stepper.words())) lanes |= Word{1} << core::source_of(next.causes[i]);
      }
      return lanes;
    }));
  }
  return path_along(space, std::move(marked));
}

core::Run end_at(Space& space, Path path, const core::Model& model, const core::Goal& goal) {
  const core::State state = space.problem().layout.unpack(path.last.data());
  const core::Evaluator value_of = core::evaluator(model.pool, state);
  if (value_of(goal.state) != 0) return path.run;
  int first = INT_MAX;
  for (const auto& [action, when] : goal.steps) {
    if (value_of(model.actions[action].guard) == 0 || value_of(when) == 0) continue;
    if (!space.stepper().time_allows(action, path.last.data())) continue;
    first = std::min(first, space.stepper().symmetry().move_action(action, path.real_names));
  }
  if (first == INT_MAX) throw InternalError("the kernel and the evaluator disagree about a goal");
  path.run.actions.push_back(first);
  return path.run;
}

core::Run run_to_goal(Space& space, size_t goal) {
  const auto meeting = [&](Stepper& stepper, const Word* states, size_t count) {
    return stepper.meeting(goal, states, count);
  };
  const Problem& problem = space.problem();
  return end_at(space, path_to(space, space.depth(), select(space, space.depth(), meeting)), problem.model,
                problem.goals[goal]);
}

}  // namespace kr::search
