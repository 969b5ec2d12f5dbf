#include "proof/reach/listing.hpp"

#include <numeric>

#include "search/path.hpp"

namespace kr::reach {

// An invariant has to be true of every state, and not just of one in each set of like states.
Lister::Lister(const search::Problem& problem, Clocks clocks, std::uint64_t most_states, int threads, Budget& budget)
    : problem_(problem),
      options_{.threads = threads, .symmetry = false},
      budget_(budget, {}, most_states),
      backends_(problem, search::Backend::Interpreter, budget_),
      solver_(problem.model, budget_),
      refiner_(problem.model, problem, solver_) {
  refiner_.next_search().families.assign(problem.model.actions.size(), clocks == Clocks::All);
}

Lister::Outcome Lister::advance() {
  if (!space_) {
    space_ = std::make_unique<search::Space>(problem_, backends_, refiner_.next_search(), options_, budget_);
  } else if (!space_->advance()) {
    space_->release_table();
    return listing();
  }
  std::optional<Answer> met = nearest_goal();
  if (!met) return {};
  if (core::Run timed = met->run; refiner_.confirm(timed, smt::Times::Unwanted)) return std::move(*met);
  space_.reset();
  return {};
}

std::optional<Answer> Lister::nearest_goal() {
  std::vector<size_t> goals(problem_.goals.size());
  std::iota(goals.begin(), goals.end(), 0);
  std::optional<Answer> nearest;
  for (const size_t goal : space_->goals_met(goals)) {
    core::Run run = search::run_to_goal(*space_, goal);
    if (nearest && nearest->run.actions.size() <= run.actions.size()) continue;
    nearest = {.kind = Answer::Kind::Reachable,
               .goal = goal,
               .run = std::move(run),
               .shortest = true,
               .clocked = problem_.timed};
  }
  return nearest;
}

Listing Lister::listing() const {
  Listing all{problem_.layout, refiner_.tracking().families};
  const size_t words = all.layout.words;
  std::unordered_map<core::Word, std::uint32_t> numbers;
  for (const search::Block& block : space_->all_levels()) {
    for (size_t i = 0; i < block.count; ++i) {
      const core::Word* state = block.states + i * space_->words();
      const core::Word zone = space_->words() > words ? state[words] : 0;
      const auto [entry, fresh] = numbers.try_emplace(zone, all.zones.size());
      if (fresh) all.zones.push_back(space_->clocks().zone(zone));
      all.states.insert(all.states.end(), state, state + words);
      all.zone_of.push_back(entry->second);
    }
  }
  return all;
}

}  // namespace kr::reach
