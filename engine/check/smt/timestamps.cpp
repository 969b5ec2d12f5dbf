#include "check/smt/timestamps.hpp"

#include "check/smt/timing.hpp"

namespace kr::smt {
namespace {

constexpr size_t kMostRounds = 8;

// If it has none, each round can be done in no time at all, and time can pass between rounds.
bool loop_has_waits(const core::Model& model, const core::Run& run, Readings& readings) {
  for (size_t i = run.loop_start.value_or(run.actions.size()); i < run.actions.size(); ++i) {
    if (readings.at(i, model.actions[run.actions[i]].after) > 0) return true;
  }
  return false;
}

}  // namespace

Schedule fit_timestamps(Encoding& encoding, const core::Model& model, const core::Run& run,
                        const std::vector<int>& clocked, const std::vector<int>& spare_first, Times times) {
  if (clocked.empty() && !run.stretch) return {std::vector<Millis>(run.actions.size()), {}};
  Readings readings(encoding, run);
  const bool paced = loop_has_waits(model, run, readings);
  for (size_t rounds = paced ? 2 : 1;; rounds *= 2) {
    Timing timing(encoding, model, run, readings, clocked, rounds);
    if (timing.instantaneous()) return {std::vector<Millis>(run.actions.size()), {}};
    std::vector<int> conflict = timing.conflict(spare_first);
    if (!conflict.empty()) return {{}, std::move(conflict)};
    if (!paced) return times == Times::Earliest ? Schedule{timing.earliest(), {}} : Schedule{};
    for (size_t block = 1; 2 * block <= rounds; ++block) {
      if (auto found = timing.periodic(block)) return {std::move(found->times), {}, found->round_time};
    }
    if (rounds >= kMostRounds) return {.conflict = timing.families(), .unsettled = true};
  }
}

}  // namespace kr::smt
