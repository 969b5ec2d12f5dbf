#include "runs/conform/refute.hpp"

#include <set>

#include "runs/conform/abstraction.hpp"
#include "runs/conform/search.hpp"

namespace kr::conform {
namespace {

// Beyond such a limit lie runs that the abstraction would lack too.
bool has_scope_limits(const core::Model& model) {
  return std::ranges::any_of(model.actions, [](const core::Action& action) {
    return action.fires != core::kFalse &&
           std::ranges::any_of(action.limits, [](const core::Remark& limit) { return limit.when != core::kFalse; });
  });
}

// A cache of something that is forgotten could hold anything at all.
void keep_sources(const core::Model& model, std::vector<bool>& kept) {
  for (const core::Watch& watch : model.watches) {
    for (const auto& [cache, source] : watch.cells) {
      if (!kept[cache]) continue;
      for (const int slot : model.pool.reads(std::array{source})) kept[slot] = true;
    }
  }
}

// Walks back from the last step, through those that changed what it reads. The observed steps among them are known to
// be possible, so they are looked into only if no hidden one has guessed.
std::set<int> guessed_slots(const Problem& whole, const Abstraction& abstraction, core::Run run,
                            const std::vector<bool>& kept) {
  if (!core::replay(abstraction.problem.model, run)) throw InternalError("a run of an abstraction does not replay");
  const std::vector<int> followed = whole.followed_slots();
  const auto is_followed = [&](int slot) { return std::ranges::binary_search(followed, slot); };
  const std::vector<int> wanted = whole.slots_of(abstraction.problem.stages.back());
  std::set<int> needed(wanted.begin(), wanted.end());
  std::erase_if(needed, is_followed);
  std::set<int> by_hidden;
  std::set<int> by_observed;
  for (size_t step = run.actions.size(); step-- > 0;) {
    const auto changes = [&](int slot) { return run.states[step][slot] != run.states[step + 1][slot]; };
    const bool is_last = step + 1 == run.actions.size();
    if (!is_last && std::ranges::none_of(needed, changes)) continue;
    std::set<int>& guessed = !is_last && std::ranges::any_of(followed, changes) ? by_observed : by_hidden;
    for (const int slot : slots_read(whole.model, whole.model.actions[abstraction.originals[run.actions[step]]])) {
      if (!is_followed(slot)) (kept[slot] ? needed : guessed).insert(slot);
    }
  }
  return by_hidden.empty() ? by_observed : by_hidden;
}

}  // namespace

Refutation refute(const Problem& problem, size_t stage, std::uint64_t patience, Budget& budget) {
  Refutation result;
  if (has_scope_limits(problem.model)) return result;
  std::vector<bool> kept(problem.model.slots.size());
  for (const int slot : problem.followed_slots()) kept[slot] = true;
  for (const int slot : problem.slots_of(problem.stages[stage])) kept[slot] = true;
  while (const std::optional<Abstraction> abstraction = abstract(problem, stage, kept, budget)) {
    Search search(abstraction->problem, budget);
    const Search::End end = search.go_on(patience);
    budget.carry(search.states());
    result.states += search.states();
    result.holds = end == Search::End::Exhausted;
    if (result.holds && search.furthest() < stage) throw InternalError("an abstraction lacks a run of its model");
    if (end != Search::End::Found) break;
    const std::set<int> guessed = guessed_slots(problem, *abstraction, search.run(), kept);
    if (guessed.empty()) break;
    for (const int slot : guessed) kept[slot] = true;
    keep_sources(problem.model, kept);
  }
  return result;
}

}  // namespace kr::conform
