#include "search/timelock.hpp"

#include <set>

#include "search/path.hpp"

namespace kr::search {
namespace {

RowSet stalling_states(Space& space) {
  const size_t words = space.problem().layout.words;
  std::vector<RowSet> found(space.workers(), RowSet(words));
  space.visit(space.all_levels(), [&](size_t worker, const Word* states, size_t count) {
    Stepper& stepper = space.stepper(worker);
    const Word* packed = stepper.without_zones(states, count);
    const Word* stalls = stepper.probe_plainly(Problem::kStallProbe, packed, count);
    for (size_t i = 0; i < count; ++i) {
      if (stalls[i] != 0) found[worker].insert(packed + i * words);
    }
  });
  return space.pool(std::move(found), false);
}

// Explores all that can happen from one state without time passing, for all the readings of a zone at once. A
// comparison that the zone leaves open splits it in two.
class Instant {
 public:
  Instant(const Problem& problem, Budget& budget, core::State start)
      : problem_(problem), budget_(budget), start_(std::move(start)) {}

  // A part of the zone from which time never passes.
  std::optional<Zone> frozen_part(const Zone& zone) {
    zone_ = &zone;
    split_.reset();
    const bool escapes = can_escape();
    if (!split_) return escapes ? std::nullopt : std::optional(zone);
    Zone early = zone;
    Zone late = zone;
    early.at_most(split_->first, split_->second - 1);
    late.at_least(split_->first, split_->second);
    const std::optional<Zone> part = frozen_part(early);
    return part ? part : frozen_part(late);
  }

 private:
  using Carried = std::set<int>;  // The clocks that have not been restarted since the start.
  using Moment = std::pair<core::State, Carried>;

  bool has_waited(int action, Millis time, const Carried& carried) {
    if (time >= kUnbounded || time <= 0 || !carried.contains(action)) return time <= 0;
    const core::Range reading = zone_->reading(action);
    if (reading.lo < time && reading.hi >= time && !split_) split_.emplace(action, time);
    return reading.lo >= time;
  }

  // A cut step counts as a way out: what lies past a limit is unknown.
  bool can_escape() {
    const core::Model& model = problem_.model;
    std::set<Moment> seen;
    std::deque<Moment> pending{{start_, {zone_->clocks().begin(), zone_->clocks().end()}}};
    for (; !pending.empty() && !split_; pending.pop_front()) {
      budget_.check();
      const core::State& state = pending.front().first;
      Carried& carried = pending.front().second;
      const core::Evaluator value_of = core::evaluator(model.pool, state);
      std::erase_if(carried, [&](int action) { return value_of(model.actions[action].guard) == 0; });
      if (!seen.insert(pending.front()).second) continue;
      bool due = false;
      for (int index = 0; index < std::ssize(model.actions); ++index) {
        const core::Action& action = model.actions[index];
        if (value_of(action.guard) == 0) continue;
        due = due || has_waited(index, value_of(action.within), carried);
        if (!has_waited(index, value_of(action.after), carried)) continue;
        if (value_of(action.fires) == 0) return true;
        pending.emplace_back(model.successor(state, action), carried).second.erase(index);
      }
      if (!due) return true;
    }
    return false;
  }

  const Problem& problem_;
  Budget& budget_;
  core::State start_;
  const Zone* zone_ = nullptr;
  std::optional<std::pair<int, Millis>> split_;
};

std::optional<Zone> frozen_part(Space& space, const Word* state) {
  const core::Layout& layout = space.problem().layout;
  return Instant(space.problem(), space.budget(), layout.unpack(state))
      .frozen_part(space.clocks().zone(state[layout.words]));
}

core::Run run_into(Space& space, int depth, RowSet frozen) {
  Path path = path_to(space, depth, std::move(frozen));
  const Zone part = frozen_part(space, path.last.data()).value();
  for (const int clock : part.clocks()) {
    // Past its ceiling, a zone no longer tells the true reading.
    const Millis ceiling = space.clocks().ceilings()[clock].within;
    const core::Range reading = part.reading(clock);
    path.run.final_clocks.push_back(
        {space.stepper().symmetry().move_action(clock, path.real_names),
         {std::min(reading.lo, ceiling + 1), reading.hi > ceiling ? kUnbounded : reading.hi}});
  }
  return path.run;
}

}  // namespace

RowSet suspected_timelocks(Space& space) {
  const Problem& problem = space.problem();
  const size_t words = problem.layout.words;
  RowSet suspects(words);
  if (problem.probes[Problem::kStallProbe][0] == core::kFalse) return suspects;

  const RowSet stalling = stalling_states(space);
  Stepper& stepper = space.stepper();
  std::vector<std::vector<size_t>> predecessors(stalling.size());
  std::vector<size_t> escaping;
  for (size_t first = 0; first < stalling.size(); first += stepper.batch()) {
    space.budget().check();
    const auto next = stepper.expand_plainly(stalling[first], std::min(stepper.batch(), stalling.size() - first));
    stepper.symmetry().canonicalize(next.states, next.count);
    for (size_t i = 0; i < next.count; ++i) {
      if (problem.model.waits(problem.model.actions[core::action_of(next.causes[i])])) continue;
      const std::optional<size_t> still = stalling.find(next.states + i * words);
      (still ? predecessors[*still] : escaping).push_back(first + core::source_of(next.causes[i]));
    }
  }
  std::vector<bool> escapes(stalling.size());
  while (!escaping.empty()) {
    const size_t state = escaping.back();
    escaping.pop_back();
    if (!escapes[state]) escaping.insert(escaping.end(), predecessors[state].begin(), predecessors[state].end());
    escapes[state] = true;
  }
  for (size_t state = 0; state < stalling.size(); ++state) {
    if (!escapes[state]) suspects.insert(stalling[state]);
  }
  return suspects;
}

std::optional<core::Run> find_timelock(Space& space, const RowSet& suspects) {
  for (int depth = 0; depth <= space.depth(); ++depth) {
    RowSet frozen(space.words());
    for (const Block& block : space.level(depth)) {
      for (size_t i = 0; i < block.count; ++i) {
        const Word* state = block.states + i * space.words();
        if (suspects.find(state) && frozen_part(space, state)) frozen.insert(state);
      }
    }
    frozen = space.pool({std::move(frozen)}, true);
    if (frozen.size() > 0) return run_into(space, depth, std::move(frozen));
  }
  return {};
}

}  // namespace kr::search
