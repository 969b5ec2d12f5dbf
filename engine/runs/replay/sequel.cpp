#include "runs/replay/sequel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "runs/replay/obstacle.hpp"

namespace kr::replay {
namespace {

using core::Claim;
using walk::Instance;
using walk::Judgement;

constexpr size_t kMostRounds = 64;
constexpr size_t kMostLoopSteps = 2000;

// Enough for each member of the largest type to go through a life or two.
size_t most_owed_steps(const evaluate::Stepper& stepper) {
  constexpr size_t kAlways = 300;
  constexpr size_t kForEachMember = 24;
  return kAlways + kForEachMember * static_cast<size_t>(stepper.most_members());
}

// A run that grows a round at a time.
class Sequel {
 public:
  Sequel(walk::Walker& walker, const walk::Question& question, std::optional<size_t> loop_start, Budget& budget)
      : walker_(walker),
        question_(question),
        budget_(budget),
        waits_(question),
        length_(walker.size()),
        loop_(walker.steps().begin() + static_cast<std::ptrdiff_t>(loop_start.value_or(length_)), walker.steps().end()),
        round_starts_{length_ - loop_.size()} {
    if (follows_waits()) walker.revisit(0, [&](size_t state) { waits_.see(state); });
  }

  [[nodiscard]] size_t gained() const { return walker_.size() - length_; }
  [[nodiscard]] bool awaits() const { return !follows_waits() || !waits_.open().empty(); }

  // The latest round that began as the last one has ended.
  [[nodiscard]] std::optional<size_t> loop_start() const {
    const auto start = std::find_if(round_starts_.rbegin(), round_starts_.rend(),
                                    [&](size_t state) { return walker_.changes_since(state).empty(); });
    return start == round_starts_.rend() ? std::nullopt : std::optional(*start);
  }

  // Why some step of the loop cannot be taken, if that is so.
  std::optional<walk::Flaw> go_round() {
    round_starts_.push_back(walker_.size());
    for (const Instance step : loop_) {
      const walk::Walker::Outcome outcome = take(step);
      if (outcome == walk::Walker::Outcome::Taken) continue;
      const Obstacle obstacle = obstacle_to(walker_, step, outcome);
      return walk::Flaw{fmt::format("in round {} of its loop, {} cannot be taken: {}", round_starts_.size(),
                                    walker_.stepper.label(step).id, obstacle.why),
                        obstacle.certain};
    }
    return {};
  }

  // Takes what it can of the loop, and then once each whatever else is owed. False if that is nothing.
  bool go_round_obligingly() {
    const size_t before = walker_.size();
    round_starts_.push_back(before);
    for (const Instance step : loop_) take_obligingly(step);
    for (int family = 0; family < std::ssize(walker_.stepper.families()); ++family) {
      for (auto step = owed_after({family, -1}); step && awaits(); step = owed_after(*step)) take_obligingly(*step);
    }
    return walker_.size() > before;
  }

  // Whether the loop can go on for ever. If not, what it neglects gets the first chance from now on.
  bool is_endless(size_t loop_start) {
    const walk::Closure closure = walker_.close(loop_start, is_fair());
    if (closure.neglected) neglected_.insert(*closure.neglected);
    return closure.endless;
  }

 private:
  [[nodiscard]] bool is_fair() const { return question_.claim->outline.claim != Claim::Deadline; }
  [[nodiscard]] bool follows_waits() const {
    return question_.claim->outline.claim != Claim::Rate && question_.claim->outline.claim != Claim::EventuallyAlways;
  }

  walk::Walker::Outcome take(Instance step) {
    budget_.check();
    const walk::Walker::Outcome outcome = walker_.take(step);
    if (outcome == walk::Walker::Outcome::Taken && follows_waits()) waits_.see(walker_.size());
    return outcome;
  }

  void take_obligingly(Instance step) {
    if (take(step) != walk::Walker::Outcome::Taken) return;
    for (const Instance owed : neglected_) {
      if (owed != step) take(owed);
    }
  }

  // The next of its family that is enabled, cannot be put off for ever, and is no step of the loop.
  std::optional<Instance> owed_after(Instance last) {
    evaluate::Stepper& stepper = walker_.stepper;
    const evaluate::Family& family = stepper.families()[last.family];
    const bool is_obliged = is_fair() && family.fairness != core::Fairness::None;
    std::optional<Instance> found;
    if (!is_obliged && !family.timed) return found;
    const std::vector<core::Int> from = last.number < 0 ? std::vector<core::Int>() : stepper.binding(last);
    const auto visit = [&](Instance step, std::span<const core::Int>) {
      if (step.number > last.number && walker_.is_in_scope(step) &&
          (is_obliged || stepper.wait(step).within < kUnbounded) && std::ranges::count(loop_, step) == 0)
        found = step;
      return !found;
    };
    stepper.each_enabled(last.family, visit, [&](core::Int first) { return from.empty() || first >= from[0]; });
    return found;
  }

  walk::Walker& walker_;
  const walk::Question& question_;
  Budget& budget_;
  walk::Waits waits_;
  size_t length_;
  std::vector<Instance> loop_;
  std::vector<size_t> round_starts_;
  std::set<Instance> neglected_;
};

// Enough for one counted step a round to break a rate.
size_t rounds_for(const Judgement& plain, Claim claim) {
  if (claim != Claim::Rate) return kMostRounds;
  if (!plain.finding) return 1;
  const evaluate::Claim::Bounds bounds = plain.finding->claim->bounds(plain.finding->choice);
  return static_cast<size_t>(bounds.most / bounds.weight) + 1;
}

Judgement by_repeating(walk::Walker& walker, const walk::Question& question, size_t loop_start, Judgement plain,
                       Budget& budget) {
  const Claim claim = question.claim->outline.claim;
  const bool measured = claim == Claim::Rate || claim == Claim::Deadline;
  Sequel sequel(walker, question, loop_start, budget);
  bool closed = sequel.loop_start().has_value();
  std::optional<walk::Flaw> stop;
  const size_t most = rounds_for(plain, claim);
  size_t rounds = 0;
  for (; rounds < most && !stop && (measured || !closed) && sequel.gained() <= kMostLoopSteps; ++rounds) {
    stop = sequel.go_round();
    if (closed || stop || !sequel.loop_start()) continue;
    closed = true;
    plain = examine(walker, question, sequel.loop_start());
    if (plain.shows()) return plain;
  }
  if (measured) {
    plain = examine(walker, question, stop ? std::nullopt : sequel.loop_start());
    if (!plain.shows() && !stop && (rounds < most || !closed))
      plain.flaw = {"it would take too many rounds of its loop to tell", false};
  } else if (!closed && !stop && sequel.awaits()) {
    plain.flaw = {fmt::format("its loop has not closed after {} rounds", rounds + 1), false};
  }
  if (stop && (!measured || !stop->certain)) plain.flaw = *stop;
  return plain;
}

// Nothing if it comes neither to the end of its wait, nor to rest, nor to a fair loop.
std::optional<Judgement> by_obliging(walk::Walker& walker, const walk::Question& question,
                                     std::optional<size_t> loop_start, Budget& budget) {
  Sequel sequel(walker, question, loop_start, budget);
  const size_t most = most_owed_steps(walker.stepper);
  bool moves = true;
  for (size_t round = 0; round < std::max(kMostRounds, most / 4) && moves && sequel.gained() <= most; ++round) {
    moves = sequel.go_round_obligingly();
    const std::optional<size_t> closed = sequel.loop_start();
    if (!sequel.awaits() || (closed && sequel.is_endless(*closed))) return examine(walker, question, closed);
  }
  Judgement last = examine(walker, question, {});
  return last.shows() ? std::optional(std::move(last)) : std::nullopt;
}

}  // namespace

Judgement carry_on(walk::Walker& walker, const walk::Question& question, std::optional<size_t> loop_start,
                   Judgement plain, Budget& budget) {
  const Claim claim = question.claim->outline.claim;
  const size_t length = walker.size();
  const bool loops = loop_start.value_or(length) < length;
  if (loops) plain = by_repeating(walker, question, *loop_start, std::move(plain), budget);
  if (plain.shows() || claim == Claim::Rate) return plain;

  const std::vector<Instance> repeated(walker.steps().begin() + static_cast<std::ptrdiff_t>(length),
                                       walker.steps().end());
  walker.back_to(length);
  if (Sequel(walker, question, loop_start, budget).awaits()) {
    std::optional<Judgement> obliged = by_obliging(walker, question, loop_start, budget);
    if (obliged && obliged->shows()) return std::move(*obliged);
    if (obliged && !loops && loop_start) return claim == Claim::Deadline ? std::move(*obliged) : plain;
    if (!obliged && plain.flaw.certain && loop_start)
      plain.flaw = {plain.flaw.why + ", and with the steps that are owed it did not settle", false};
    walker.back_to(length);
  }
  for (size_t step = 0; plain.finding && step < repeated.size() && walker.size() < plain.finding->steps; ++step)
    walker.take(repeated[step]);
  return plain;
}

}  // namespace kr::replay
