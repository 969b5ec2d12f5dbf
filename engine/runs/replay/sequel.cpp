#include "runs/replay/sequel.hpp"

#include <fmt/core.h>

#include "runs/replay/obstacle.hpp"

namespace kr::replay {
namespace {

using core::Claim;

constexpr size_t kMostRounds = 64;
constexpr size_t kMostLoopSteps = 2000;
constexpr size_t kMostOwedSteps = 300;

// A run that grows a round at a time. Its `loop_start` is set whenever a round ends as an earlier one began.
class Sequel {
 public:
  Sequel(Inspector& inspector, const core::Run& from)
      : run(from),
        inspector_(inspector),
        loop_(from.actions.begin() + static_cast<std::ptrdiff_t>(from.loop_start.value_or(from.actions.size())),
              from.actions.end()),
        round_starts_{from.actions.size() - loop_.size()},
        walker_(std::in_place, inspector.atlas, from.initial) {
    for (const int action : from.actions) {
      if (walker_ && walker_->take(action) != Walker::Outcome::Taken) walker_.reset();
    }
    find_loop();
  }

  // False, with the reason in `stop`, if some step of the loop cannot be taken.
  bool go_round() {
    round_starts_.push_back(run.actions.size());
    const bool whole = std::ranges::all_of(loop_, [&](int action) { return take(action); });
    find_loop();
    if (!whole) run.loop_start.reset();
    return whole;
  }

  // Takes what it can of the loop, and then once each whatever else is owed. False if that is nothing.
  bool go_round_obligingly(bool fair, const std::function<bool()>& goes_on) {
    const size_t before = run.actions.size();
    round_starts_.push_back(before);
    for (const int action : loop_) take(action);
    for (int action = 0; action < std::ssize(inspector_.model.actions); ++action) {
      if (std::ranges::count(loop_, action) > 0 || !inspector_.is_owed(action, run.last(), fair)) continue;
      if (take(action) && !goes_on()) break;
    }
    find_loop();
    return run.actions.size() > before;
  }

  core::Run run;
  Flaw stop;

 private:
  bool take(int action) {
    const core::Model& model = inspector_.model;
    stop = {"it could not be followed further", false};
    if (!walker_) return false;
    Walker ahead = *walker_;
    const Walker::Outcome outcome = ahead.take(action);
    if (outcome == Walker::Outcome::Taken) {
      run.actions.push_back(action);
      run.states.push_back(*ahead.here().state);
      walker_.emplace(std::move(ahead));
      return true;
    }
    if (outcome == Walker::Outcome::Disabled) stop = {why_disabled(model, action, run.last())};
    if (outcome == Walker::Outcome::Late) stop = {why_late(model, ahead.conflict()), !ahead.has_guessed()};
    if (outcome == Walker::Outcome::Halted) stop = {why_halted(model, action, run.last()).why, false};
    stop.why = fmt::format("in round {} of its loop, {} cannot be taken: {}", round_starts_.size(),
                           model.actions[action].id, stop.why);
    return false;
  }

  void find_loop() {
    run.loop_start.reset();
    for (const size_t start : round_starts_) {
      if (inspector_.same(run.states[start], run.last())) run.loop_start = start;
    }
  }

  Inspector& inspector_;
  std::vector<int> loop_;
  std::vector<size_t> round_starts_;
  std::optional<Walker> walker_;
};

// Enough for one counted step a round to break a rate.
size_t rounds_for(const core::Property& property) {
  size_t rounds = property.claim == Claim::Rate ? 1 : kMostRounds;
  for (const core::Property::Case& instance : property.cases)
    rounds = std::max(rounds, static_cast<size_t>(instance.most / instance.weight) + 1);
  return rounds;
}

Finding by_repeating(Inspector& inspector, Judge& judge, const core::Property& property, const core::Run& run,
                     Finding plain) {
  const bool measured = property.claim == Claim::Rate || property.claim == Claim::Deadline;
  Sequel sequel(inspector, run);
  bool closed = sequel.run.loop_start.has_value();
  bool stopped = false;
  size_t rounds = rounds_for(property);
  for (; rounds > 0 && !stopped && (measured || !closed); --rounds) {
    if (sequel.run.actions.size() > run.actions.size() + kMostLoopSteps) break;
    stopped = !sequel.go_round();
    if (closed || !sequel.run.loop_start) continue;
    closed = true;
    plain = judge.examine(sequel.run);
    if (plain.shows) return plain;
  }
  if (measured) {
    plain = judge.examine(sequel.run);
    if (!plain.shows && !stopped && (rounds > 0 || !closed))
      plain.flaw = {"it would take too many rounds of its loop to tell", false};
  } else if (!closed && !stopped && judge.awaits(sequel.run)) {
    plain.flaw = {fmt::format("its loop has not closed after {} rounds", rounds_for(property) - rounds + 1), false};
  }
  if (stopped && (!measured || !sequel.stop.certain)) plain.flaw = sequel.stop;
  return plain;
}

}  // namespace

Finding carry_on(Inspector& inspector, Judge& judge, const core::Property& property, core::Run& run, Finding plain) {
  const bool loops = run.loop_start.value_or(run.actions.size()) < run.actions.size();
  if (loops) plain = by_repeating(inspector, judge, property, run, std::move(plain));
  if (plain.shows || property.claim == Claim::Rate) return plain;

  Sequel sequel(inspector, run);
  const auto goes_on = [&] { return judge.awaits(sequel.run); };
  bool moves = true;
  for (size_t round = 0; round < kMostRounds && moves && goes_on(); ++round) {
    if (sequel.run.actions.size() > run.actions.size() + kMostOwedSteps) break;
    moves = sequel.go_round_obligingly(property.claim != Claim::Deadline, goes_on);
    if (!sequel.run.loop_start && goes_on()) continue;
    if (Finding finding = judge.examine(sequel.run); finding.shows) return finding;
  }
  if (loops || !run.loop_start || (moves && goes_on())) return plain;
  run = std::move(sequel.run);
  return property.claim == Claim::Deadline ? judge.examine(run) : plain;
}

}  // namespace kr::replay
