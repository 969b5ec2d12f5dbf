#include "search/lookup.hpp"

#include "search/interpreter/tape.hpp"
#include "search/retrace.hpp"

namespace kr::search {

std::optional<core::Run> look_up(Space& space, const Problem& asking, size_t goal) {
  constexpr std::uint64_t kFewStates = 100'000;  // Among so few, it can afford the very run that a search would give.
  if (asking.goals[goal].impossible()) return {};
  const core::Probe& probe = asking.probes[Problem::goal_probe(goal)];
  const std::vector<int>& waiting = asking.waiting[goal];
  const interpreter::Tape tape(asking.model.pool, space.problem().layout, probe);
  std::vector<interpreter::Register> results;
  for (const core::Expr condition : probe) results.push_back(tape.result(condition));

  const auto meeting = [&](Stepper& stepper, const Word* states, size_t count) {
    const interpreter::Registers& registers = tape.run(stepper.without_zones(states, count), count);
    Word met = registers.truth(results[0], count);
    // Asking about time may run a tape of its own, which overwrites the registers.
    std::vector<Word> if_allowed(waiting.size());
    for (size_t step = 0; step < waiting.size(); ++step) if_allowed[step] = registers.truth(results[step + 1], count);
    for (size_t step = 0; step < waiting.size(); ++step) {
      for (Word lanes = if_allowed[step]; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        if (stepper.time_allows(waiting[step], states + lane * stepper.words())) met |= Word{1} << lane;
      }
    }
    return met;
  };
  for (int depth = 0; depth <= space.depth(); ++depth) {
    RowSet targets = select(space, depth, meeting);
    if (targets.size() == 0) continue;
    Path path =
        space.states() <= kFewStates ? path_to(space, depth, std::move(targets)) : retrace(space, depth, targets);
    return end_at(space, std::move(path), asking.model, asking.goals[goal]);
  }
  return {};
}

}  // namespace kr::search
