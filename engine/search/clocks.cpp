#include "search/clocks.hpp"

namespace kr::search {

Clocks::Clocks(const Problem& problem, const Tracking& tracking)
    : stopwatch_{static_cast<int>(problem.model.actions.size()), 0, true}, ceilings_(problem.ceilings) {
  const core::Model& model = problem.model;
  for (size_t bit = 0; bit < problem.timed.size(); ++bit) {
    const core::Action& action = model.actions[problem.timed[bit]];
    if (tracking.families[action.family])
      tracked_.push_back({problem.timed[bit], bit, model.pool.is_constant(action.within)});
  }
  for (Ceilings& ceiling : ceilings_) {
    if (tracking.exact_zones) ceiling.after = ceiling.within = std::max(ceiling.after, ceiling.within);
  }
  ceilings_.push_back(tracking.stopwatch);
  number(Zone());
}

Word Clocks::number(const Zone& zone) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = numbers_.find(zone); known != numbers_.end()) return known->second;
  const Word next = zones_.size();
  numbers_.emplace(*zones_.push_back(zone), next);
  return next;
}

bool Timer::allows(Word zone, int action, const Word* state) {
  const Zone& readings = clocks_.zone(zone);
  return !readings.has(action) ||
         readings.reading(action).hi >= durations_.in(problem_.model.actions[action].after, state);
}

const std::vector<Word>& Timer::step(Word zone, int action, const Word* source, const Word* target, const Word* enabled,
                                     bool stopwatch) {
  const std::vector<core::Action>& actions = problem_.model.actions;
  const int fired = clocks_.zone(zone).has(action) ? action : kNoAction;
  const Millis after = fired == kNoAction ? 0 : durations_.in(actions[fired].after, source);
  question_ = {static_cast<Millis>(zone), fired, after};
  running_.clear();
  for (const Clocks::Clock& clock : clocks_.tracked()) {
    if (!core::row_bit(enabled, clock.bit)) continue;
    running_.push_back({&clock, durations_.in(actions[clock.action].within, target)});
    question_.push_back(clock.action);
    if (!clock.fixed_deadline) question_.push_back(running_.back().deadline);
  }
  if (stopwatch) {
    const Millis most = clocks_.ceilings().back().within;
    running_.push_back({&clocks_.stopwatch(), most < 0 ? kUnbounded : most});
    question_.push_back(clocks_.stopwatch().action);
  }
  // With a stopwatch in them, most zones never come again.
  constexpr size_t kMostRemembered = 1 << 18;
  if (steps_.size() > kMostRemembered) steps_.clear();
  auto known = steps_.find(question_);
  if (known == steps_.end()) known = steps_.emplace(question_, work_out(clocks_.zone(zone), fired, after)).first;
  return known->second;
}

std::vector<Word> Timer::work_out(Zone zone, int fired, Millis after) {
  if (fired != kNoAction && !zone.at_least(fired, after)) return {};
  std::vector<Zone::Heir> heirs;
  for (const Running& running : running_) {
    const int clock = running.clock->action;
    heirs.push_back({clock, clock != fired && zone.has(clock) ? std::optional(clock) : std::nullopt});
  }
  // Extrapolation may have forgotten a fixed deadline, but no real reading is past it.
  Zone arrived = zone.inherited_by(std::move(heirs));
  for (const auto& [clock, deadline] : running_) {
    if (clock->fixed_deadline && !arrived.at_most(clock->action, deadline)) return {};
  }
  const auto meet_deadlines = [&](Zone& readings) {
    return std::ranges::all_of(
        running_, [&](const Running& running) { return readings.at_most(running.clock->action, running.deadline); });
  };
  std::vector<Word> results;
  Zone waited = arrived;
  const bool can_wait = meet_deadlines(waited);
  const bool some_overdue = !can_wait || waited != arrived;
  if (can_wait) {
    waited.let_time_pass();
    meet_deadlines(waited);
    waited.extrapolate(clocks_.ceilings());
    results.push_back(clocks_.number(waited));
  }
  if (some_overdue && !(can_wait && waited.includes(arrived))) {
    arrived.extrapolate(clocks_.ceilings());
    results.push_back(clocks_.number(arrived));
  }
  return results;
}

Word Timer::permute(Word zone, const Permutation& permutation, const Symmetry& symmetry) {
  const Zone& readings = clocks_.zone(zone);
  question_ = {static_cast<Millis>(zone)};
  for (const int clock : readings.clocks()) question_.push_back(symmetry.move_action(clock, permutation));
  if (std::equal(question_.begin() + 1, question_.end(), readings.clocks().begin())) return zone;
  const auto [entry, fresh] = permuted_.try_emplace(question_);
  if (fresh) {
    std::vector<Zone::Heir> heirs;
    for (const int clock : readings.clocks()) heirs.push_back({symmetry.move_action(clock, permutation), clock});
    entry->second = clocks_.number(readings.inherited_by(std::move(heirs)));
  }
  return entry->second;
}

}  // namespace kr::search
