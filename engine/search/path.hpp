// Rebuilds a shortest run. It marks, level by level backwards, the states that lead to a target, and then walks forward
// taking the first action that stays on marked ones. So the run is the same on any number of threads.
#pragma once

#include "search/row_set.hpp"
#include "search/space.hpp"

namespace kr::search {

// The search saw permuted states, but a run's actions are those of the model itself: names stay put along it.
struct Path {
  core::Run run;
  std::vector<Word> last;  // The state reached, as the search has it.
  Permutation real_names;  // From the members of `last` to those of the run.
};

// `targets` are states of the level at `depth`.
Path path_to(Space& space, int depth, RowSet targets);

// `marked` has some states of each level, the deepest first, and each has a successor among those before it.
Path path_along(Space& space, std::vector<RowSet> marked);

// The states of a level whose bits `choose` sets, batch by batch.
RowSet select(Space& space, int depth, const std::function<Word(Stepper&, const Word*, size_t)>& choose);

// Adds the step that meets the goal, unless the path's last state does. The goal is made in `model`'s pool.
core::Run end_at(Space& space, Path path, const core::Model& model, const core::Goal& goal);

// To a goal that is met in the last level. If it is met by a step, the run ends with that step.
core::Run run_to_goal(Space& space, size_t goal);

}  // namespace kr::search
