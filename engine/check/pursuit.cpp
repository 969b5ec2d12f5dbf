#include "check/pursuit.hpp"

#include <set>

#include "search/path.hpp"
#include "search/timelock.hpp"

namespace kr::check {

using Kind = Purpose::Kind;

Pursuit::Pursuit(const search::Problem& problem, const std::vector<Purpose>& purposes, Refiner& refiner,
                 search::Backends& backends, const Options& options, Budget& budget)
    : problem_(problem),
      purposes_(purposes),
      refiner_(refiner),
      backends_(backends),
      options_(options),
      budget_(budget),
      may_try_shortcut_(options.reduce && options.partial_order),
      found_(purposes.size()),
      ruled_out_(purposes.size()) {}

// The trigger of an invariant that is violated no longer matters.
std::vector<size_t> Pursuit::open_goals() const {
  std::set<size_t> violated;
  std::vector<size_t> open;
  for (size_t goal = 0; goal < purposes_.size(); ++goal) {
    const Purpose& purpose = purposes_[goal];
    if (found_[goal] && purpose.kind == Kind::Violation) violated.insert(purpose.property);
    const bool moot = purpose.kind == Kind::Trigger && violated.contains(purpose.property);
    if (!found_[goal] && !ruled_out_[goal] && !moot && !problem_.goals[goal].impossible()) open.push_back(goal);
  }
  return open;
}

bool Pursuit::decided() const {
  if (shortcut_) return open_goals().empty();
  for (size_t goal = 0; goal < purposes_.size(); ++goal) {
    if (!found_[goal] && (purposes_[goal].kind == Kind::Violation || purposes_[goal].kind == Kind::Witness))
      return false;
  }
  return true;
}

Pursuit::Ending Pursuit::search(bool thorough, const OnFound& on_found, const OnLevel& on_level) {
  space_.reset();
  space_ = std::make_unique<search::Space>(problem_, backends_, refiner_.next_search(), options_.search, budget_);
  do {
    for (const size_t goal : space_->goals_met(open_goals())) {
      const Purpose& purpose = purposes_[goal];
      core::Run run = search::run_to_goal(*space_, goal);
      if (!refiner_.confirm(run, purpose.is_told() ? smt::Times::Earliest : smt::Times::Unwanted)) {
        // Some state here may have a real error, and then what else it seems to show is not to be believed.
        if (purpose.is_error()) return Ending::NeedsClocks;
        continue;
      }
      on_found(purpose, run);
      found_[goal] = true;
      if (purpose.is_error()) return Ending::Error;
    }
    on_level(*space_);
    if (!thorough && decided()) return Ending::Decided;
    if (refiner_.wants_clocks()) return Ending::NeedsClocks;
    if (!thorough && may_try_shortcut_ && space_->states() >= options_.shortcuts_from) {
      try_shortcut();
      if (decided()) return Ending::Decided;
    }
  } while (space_->advance());
  return Ending::Exhausted;
}

// It is of use only to show that invariants hold. Once clocks are needed, a search without them cannot.
void Pursuit::try_shortcut() {
  may_try_shortcut_ = false;
  const auto is_violation = [&](size_t goal) { return purposes_[goal].kind == Kind::Violation; };
  const auto spoils = [&](size_t goal) { return is_violation(goal) || purposes_[goal].is_error(); };
  const std::vector<size_t> open = open_goals();
  if (!space_->clocks().tracked().empty() || std::ranges::none_of(open, is_violation)) return;
  shortcut_ = Shortcut::for_problem(problem_, options_.search, budget_);
  const std::optional<std::vector<size_t>> unmet = shortcut_ ? shortcut_->rule_out(open, spoils) : std::nullopt;
  if (!unmet) return shortcut_.reset();
  for (const size_t goal : *unmet) ruled_out_[goal] = true;
}

// False if that takes another search.
bool Pursuit::settle_timelocks() {
  const search::RowSet suspects = search::suspected_timelocks(*space_);
  if (suspects.size() == 0) return plainly_passes_ = true;
  if (!refiner_.tracking().exact_zones) {
    refiner_.next_search() = {std::vector<bool>(problem_.model.actions.size(), true), true};
    return false;
  }
  timelock_ = search::find_timelock(*space_, suspects);
  if (timelock_) refiner_.confirm(*timelock_);
  return true;
}

// A search that ends early goes on after all if time may stop in a state that it has met.
void Pursuit::run(bool thorough, const OnFound& on_found, const OnLevel& on_level) {
  while (!exhaustive_) {
    const Ending ending = search(thorough, on_found, on_level);
    if (ending == Ending::Error) return;
    if (ending == Ending::NeedsClocks) continue;
    space_->release_table();
    if (ending == Ending::Exhausted) {
      shortcut_.reset();
      exhaustive_ = settle_timelocks();
    } else if (shortcut_) {
      exhaustive_ = plainly_passes_ = true;
    } else if (search::suspected_timelocks(*space_).size() == 0) {
      return;
    }
    thorough = true;
  }
}

Stats Pursuit::stats() const {
  Stats stats{.exhaustive = exhaustive_,
              .plainly_passes = plainly_passes_,
              .backend = (shortcut_ ? shortcut_->backends() : backends_).name(),
              .threads = search::thread_count(options_.search),
              .state_bits = problem_.layout.bits};
  if (!space_) return stats;
  const search::Space& searched = space();
  stats.states = searched.states();
  stats.transitions = searched.transitions();
  stats.depth = searched.depth();
  stats.clocks = static_cast<int>(searched.clocks().tracked().size());
  stats.partial_order = shortcut_ != nullptr;
  stats.states_resumed = searched.states_resumed();
  stats.states_by_rank = searched.states_by_rank();
  stats.bytes_sent = searched.bytes_sent();
  return stats;
}

}  // namespace kr::check
