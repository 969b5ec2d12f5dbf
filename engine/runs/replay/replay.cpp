#include "runs/replay/replay.hpp"

#include "runs/replay/certifier.hpp"
#include "runs/replay/follow.hpp"
#include "runs/replay/sequel.hpp"
#include "runs/walk/narrate.hpp"

namespace kr::replay {
namespace {

// One try at a trace, within one scope.
class Hearing {
 public:
  Hearing(Arena& arena, const Brief& brief, Certifier* certifier, Budget& budget)
      : trace_(brief.script.timeline),
        brief_(brief),
        budget_(budget),
        certifier_(certifier),
        walker_(arena.stepper(), certifier != nullptr ? certifier->scope(true) : walk::Scope{}),
        question_(arena.question(brief.property)),
        result_{.property = brief.property, .kind = question_.claim->outline.kind} {}

  Replay run(bool only_the_blamed) {
    if (only_the_blamed) question_.blamed = brief_.blamed;
    try {
      hear();
    } catch (const InputError& error) {
      result_.error = error_in_state(walker_, error);
    }
    if (result_.error) result_.outcome = Replay::Outcome::Fails;
    return std::move(result_);
  }

 private:
  void hear() {
    const core::Claim claim = question_.claim->outline.claim;
    walk::Judgement judgement;
    const auto shows = [&](const Followed& each) {
      return (judgement = examine(walker_, question_, each.loop_start, brief_.blamed)).shows();
    };
    followed_ = follow(walker_, brief_.script, budget_, shows);
    const std::optional<Obstacle>& obstacle = followed_.obstacle;
    if (!judgement.shows() && (!obstacle || obstacle->kind != Obstacle::Kind::Start)) shows(followed_);
    if (!judgement.shows() && !obstacle && (trace_.loop_start || trace_.waiting_from) && claim != core::Claim::Safety) {
      // What the added steps lead to for another object is not what the trace was about.
      question_.blamed = brief_.blamed;
      judgement = carry_on(walker_, question_, followed_.loop_start, std::move(judgement), budget_);
    }
    const size_t steps = judgement.shows() ? judgement.finding.value().steps : walker_.size();
    if (certifier_ != nullptr) result_.error = certifier_->error_in(walker_, steps);
    if (!result_.error && !judgement.shows() && obstacle && obstacle->kind == Obstacle::Kind::Error)
      result_.error = error_of_step(walker_, obstacle->stopped);
    if (result_.error) return;

    judgement.shows() ? show(judgement.finding.value()) : clear(judgement);
    if (judgement.finding && judgement.finding->worst_case) {
      const evaluate::Claim::Bounds bounds = question_.claim->bounds(judgement.finding->choice);
      result_.allowed = claim == core::Claim::Rate ? bounds.most : bounds.time;
      result_.window = claim == core::Claim::Rate ? bounds.time : 0;
    }
    for (size_t step = 0; step < result_.timeline.steps.size(); ++step) {
      if (!recorded(step)) result_.added.push_back(step);
    }
    if (!result_.added.empty()) result_.detour = followed_.detour;
  }

  [[nodiscard]] std::optional<size_t> recorded(size_t step) const {
    return step < followed_.recorded.size() ? followed_.recorded[step] : std::nullopt;
  }

  [[nodiscard]] bool was_background(size_t step) const {
    const std::optional<size_t> index = recorded(step);
    return index && trace_.steps[*index].background;
  }

  trace::Timeline narrate(const walk::Finding& finding) {
    const auto is_background = [&](walk::Instance, const std::vector<evaluate::Write>&) {
      return was_background(walker_.stepper.steps());
    };
    return walk::narrate(walker_, {finding}, is_background).front();
  }

  void show(const walk::Finding& finding) {
    result_.outcome =
        result_.kind == core::PropertyKind::Reachable ? Replay::Outcome::Reaches : Replay::Outcome::Violates;
    result_.certified = certifier_ != nullptr;
    result_.timeline = result_.certified ? certifier_->certify(walker_, finding) : narrate(finding);
    for (size_t step = 0; result_.certified && step < finding.steps; ++step)
      result_.timeline.steps[step].background = was_background(step);
  }

  // The run is told whole, with its longest wait or its busiest window marked.
  void clear(const walk::Judgement& judgement) {
    const std::optional<Obstacle>& obstacle = followed_.obstacle;
    result_.outcome = obstacle ? Replay::Outcome::Impossible : Replay::Outcome::Harmless;
    if (obstacle ? !obstacle->certain : !judgement.flaw.certain) result_.outcome = Replay::Outcome::Inconclusive;
    result_.obstacle = obstacle;
    result_.why = obstacle ? obstacle->why : judgement.flaw.why;
    walk::Finding whole{.steps = walker_.size(), .times = walker_.times()};
    if (const std::optional<walk::Finding>& measure = judgement.finding) {
      whole.worst_case = measure->worst_case;
      whole.waiting_from = measure->waiting_from;
      whole.counted = measure->counted;
      walk::Timing timing = walker_.timing();
      const Millis window = question_.claim->bounds(measure->choice).time;
      if (!whole.counted.empty() &&
          timing.can_end_with({whole.counted.front() + 1, whole.counted.back() + 1, {0, window}}))
        whole.times = timing.times();
      if (measure->steps == whole.steps) whole.times = measure->times;
    }
    result_.timeline = narrate(whole);
  }

  const trace::Timeline& trace_;
  const Brief& brief_;
  Budget& budget_;
  Certifier* certifier_;
  walk::Walker walker_;
  walk::Question question_;
  Followed followed_;
  Replay result_;
};

}  // namespace

Replay replay(Arena& arena, const Brief& brief, Budget& budget) {
  if (arena.compiled() == nullptr) return Hearing(arena, brief, nullptr, budget).run(false);
  const auto hear = [&](bool reduces, const std::optional<Origin>& blamed) {
    Certifier certifier(*arena.compiled(), arena.stepper(),
                        {{brief.property}, brief.script.steps, false, blamed, reduces}, budget);
    return Hearing(arena, brief, &certifier, budget).run(blamed.has_value());
  };
  if (!brief.reduces) {
    if (Replay whole = hear(false, {}); whole.decides()) return whole;
  }
  Replay result = hear(true, {});
  // A prover asks about one object at a time, and so may have left out more.
  if (result.decides() || result.kind != core::PropertyKind::Invariant || !brief.blamed) return result;
  Replay narrower = hear(true, brief.blamed);
  return narrower.decides() ? narrower : result;
}

}  // namespace kr::replay
