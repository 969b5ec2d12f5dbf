#include "check/pursuit.hpp"

#include <set>

#include "search/path.hpp"
#include "search/timelock.hpp"

namespace kr::check {

using Kind = Purpose::Kind;

Pursuit::Pursuit(const core::Model& model, const search::Problem& problem, const std::vector<Purpose>& purposes,
                 const search::Options& options, smt::Solver& solver, Budget& budget)
    : model_(model),
      problem_(problem),
      purposes_(purposes),
      options_(options),
      solver_(solver),
      budget_(budget),
      backends_(problem, options.backend, budget),
      tracking_{std::vector<bool>(model.actions.size())},
      found_(purposes.size()) {}

// The trigger of an invariant that is violated no longer matters.
std::vector<size_t> Pursuit::open_goals() const {
  std::set<size_t> violated;
  std::vector<size_t> open;
  for (size_t goal = 0; goal < purposes_.size(); ++goal) {
    const Purpose& purpose = purposes_[goal];
    if (found_[goal] && purpose.kind == Kind::Violation) violated.insert(purpose.property);
    const bool moot = purpose.kind == Kind::Trigger && violated.contains(purpose.property);
    if (!found_[goal] && !moot && !problem_.goals[goal].impossible()) open.push_back(goal);
  }
  return open;
}

bool Pursuit::decided() const {
  for (size_t goal = 0; goal < purposes_.size(); ++goal) {
    if (!found_[goal] && (purposes_[goal].kind == Kind::Violation || purposes_[goal].kind == Kind::Witness))
      return false;
  }
  return true;
}

// Z3 is asked to do without new clocks rather than tracked ones, and without long waits rather than short ones.
smt::Schedule Pursuit::fit(core::Run& run) {
  if (!replay(model_, run) || !solver_.follows(run))
    throw InternalError("the search found a run that the model does not have");
  std::set<std::tuple<bool, Millis, int>> ranked;
  for (const int action : problem_.timed) {
    const search::Ceilings ceiling = problem_.ceilings[action];
    ranked.emplace(tracks(model_.actions[action]), -std::max(ceiling.after, ceiling.within),
                   model_.actions[action].family);
  }
  std::vector<int> spare_first;
  spare_first.reserve(ranked.size());
  for (const auto& [tracked, longest, family] : ranked) spare_first.push_back(family);
  smt::Schedule schedule = solver_.schedule(run, problem_.timed, spare_first);
  run.times = schedule.times;
  return schedule;
}

std::optional<core::Run> Pursuit::realize(core::Run run) {
  return fit(run).fits() ? std::optional(std::move(run)) : std::nullopt;
}

bool Pursuit::confirm(core::Run& run) {
  const std::vector<int> conflict = fit(run).conflict;
  if (conflict.empty()) return true;
  if (std::ranges::all_of(conflict, [&](int family) { return tracking_.families[family]; })) {
    throw InternalError("Z3 finds no timestamps for a run that the search timed");
  }
  needed_.insert(needed_.end(), conflict.begin(), conflict.end());
  return false;
}

Pursuit::Ending Pursuit::search(const std::function<void(const Purpose&, const core::Run&)>& on_found) {
  space_.reset();
  for (const int family : std::exchange(needed_, {})) tracking_.families[family] = true;
  space_ = std::make_unique<search::Space>(problem_, backends_, tracking_, options_, budget_);
  do {
    for (const size_t goal : space_->goals_met(open_goals())) {
      const Purpose& purpose = purposes_[goal];
      const bool error = purpose.kind == Kind::StateError || purpose.kind == Kind::StepError;
      core::Run run = search::run_to_goal(*space_, goal);
      if (!confirm(run)) {
        // Some state here may have a real error, and then what else it seems to show is not to be believed.
        if (error) return Ending::NeedsClocks;
        continue;
      }
      on_found(purpose, run);
      found_[goal] = true;
      if (error) return Ending::Decided;
    }
    if (decided()) return Ending::Decided;
    if (!needed_.empty()) return Ending::NeedsClocks;
  } while (space_->advance());
  return Ending::Exhausted;
}

// False if that takes another search.
bool Pursuit::settle_timelocks() {
  const search::RowSet suspects = search::suspected_timelocks(*space_);
  if (suspects.size() == 0) return true;
  if (!tracking_.exact_zones) {
    tracking_ = {std::vector<bool>(model_.actions.size(), true), true};
    return false;
  }
  timelock_ = search::find_timelock(*space_, suspects);
  if (timelock_) confirm(*timelock_);
  return true;
}

void Pursuit::run(const std::function<void(const Purpose&, const core::Run&)>& on_found) {
  while (!exhaustive_) {
    const Ending ending = search(on_found);
    if (ending == Ending::Decided) return;
    if (ending == Ending::NeedsClocks) continue;
    space_->release_table();
    exhaustive_ = settle_timelocks();
  }
}

Stats Pursuit::stats() const {
  Stats stats{.exhaustive = exhaustive_,
              .backend = backends_.name(),
              .threads = search::thread_count(options_),
              .state_bits = problem_.layout.bits};
  if (!space_) return stats;
  stats.states = space_->states();
  stats.transitions = space_->transitions();
  stats.depth = space_->depth();
  stats.clocks = static_cast<int>(space_->clocks().tracked().size());
  return stats;
}

}  // namespace kr::check
