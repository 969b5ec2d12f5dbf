#include "check/refiner.hpp"

#include <set>

namespace kr::check {

search::Tracking& Refiner::next_search() {
  for (const int family : std::exchange(wanting_, {})) tracking_.families[family] = true;
  return tracking_;
}

// Z3 is asked to do without new clocks rather than tracked ones, and without long waits rather than short ones.
smt::Schedule Refiner::fit(core::Run& run, smt::Times times) {
  if (!replay(model_, run) || !solver_.follows(run))
    throw InternalError("the search found a run that the model does not have");
  std::set<std::tuple<bool, Millis, int>> ranked;
  for (const int action : problem_.timed) {
    const search::Ceilings ceiling = problem_.ceilings[action];
    ranked.emplace(tracking_.families[model_.actions[action].family], -std::max(ceiling.after, ceiling.within),
                   model_.actions[action].family);
  }
  std::vector<int> spare_first;
  spare_first.reserve(ranked.size());
  for (const auto& [tracked, longest, family] : ranked) spare_first.push_back(family);
  smt::Schedule schedule = solver_.schedule(run, problem_.timed, spare_first, times);
  run.times = schedule.times;
  run.round_time = schedule.round_time;
  return schedule;
}

bool Refiner::confirm(core::Run& run, smt::Times times) {
  const smt::Schedule schedule = fit(run, times);
  const std::vector<int>& conflict = schedule.conflict;
  if (conflict.empty()) return true;
  if (std::ranges::all_of(conflict, [&](int family) { return tracking_.families[family]; })) {
    if (schedule.unsettled) throw Stopped("it found a loop, but no pace at which Z3 could repeat it");
    throw InternalError("Z3 finds no timestamps for a run that the search timed");
  }
  wanting_.insert(wanting_.end(), conflict.begin(), conflict.end());
  return false;
}

}  // namespace kr::check
