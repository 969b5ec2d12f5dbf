#include "runs/steer/pilot.hpp"

#include "runs/steer/shorten.hpp"

namespace kr::steer {
namespace {

using Outcome = walk::Walker::Outcome;

constexpr Int kAnyDistance = core::kLargestInt;
constexpr int kMostLoopsJudged = 12;

}  // namespace

size_t steps_allowed(const evaluate::Stepper& stepper, const Guide& guide) {
  constexpr size_t kAlways = 400;
  constexpr size_t kForEachMember = 24;
  constexpr size_t kForEachCue = 8;
  return kAlways + kForEachMember * static_cast<size_t>(stepper.most_members()) + kForEachCue * guide.script.size();
}

Pilot::Pilot(walk::Walker& walker, const Guide& guide, const walk::Question& question, const Manner& manner,
             Budget& budget)
    : walker_(walker),
      guide_(guide),
      question_(question),
      manner_(manner),
      budget_(budget),
      chooser_(walker, guide, manner),
      most_steps_(steps_allowed(walker.stepper, guide)) {}

// A step that has to wait lets those go first whose deadlines it would pass.
bool Pilot::take(Instance instance, int depth) {
  constexpr int kDeepest = 3;
  budget_.check();
  const size_t before = walker_.size();
  Outcome outcome = walker_.take(instance);
  while (outcome == Outcome::Late && depth < kDeepest && !is_over()) {
    const std::vector<Instance> due = walker_.due_first();
    const bool made_way =
        std::ranges::any_of(due, [&](Instance other) { return other != instance && take(other, depth + 1); });
    if (found_) return true;
    if (!made_way) break;
    outcome = walker_.take(instance);
  }
  if (outcome != Outcome::Taken) {
    met_a_limit_ =
        met_a_limit_ || (outcome == Outcome::Halted && walker_.halt().ending.kind == evaluate::Ending::Kind::Cut);
    if (walker_.size() > before) back_to(before);
    chooser_.rule_out(instance);
    return false;
  }
  chooser_.follow(walker_.size() - 1);
  neglected_.erase(instance);
  found_ = is_safety() && walk::is_decided(walker_, question_);
  return true;
}

void Pilot::back_to(size_t steps) {
  walker_.back_to(steps);
  chooser_.follow(steps);
}

bool Pilot::shows(std::optional<size_t> loop_start) {
  if (found_ || is_safety()) return found_;
  found_ = !walk::judge(walker_, {question_}, loop_start).empty();
  if (found_) loop_start_ = loop_start;
  return found_;
}

// False if the run has come round a loop that is fair and shows nothing.
bool Pilot::look_for_loop() {
  const std::vector<size_t> visits = walker_.visits();
  if (found_ || visits.size() < 2) return true;
  const bool is_rate = question_.claim->outline.claim == core::Claim::Rate;
  bool is_fair = false;
  for (const size_t from : std::set{visits[visits.size() - 2], visits[0]}) {
    const walk::Closure closure = walker_.close(from);
    if (closure.neglected) neglected_.insert(*closure.neglected);
    is_fair = is_fair || closure.endless;
    const bool may_show = is_rate ? !walker_.has_waits(from) : closure.endless;
    if (may_show && loops_judged_++ < kMostLoopsJudged && shows(from)) return true;
  }
  return !is_fair || is_rate;
}

bool Pilot::advance(Part part, Rank worst) {
  if (is_over()) return false;
  for (const Instance owed : std::set(neglected_)) {
    if (part == Part::Any && take(owed)) return true;
  }
  for (auto next = chooser_.pick(part, worst); next; next = chooser_.pick(part, worst)) {
    if (take(*next)) return true;
  }
  return false;
}

// It keeps to the focus or to the background for as long as it can, so that the background folds into few lines.
bool Pilot::advance_anywhere() {
  for (int turn = 0; turn < 2 && guide_.has_focus() && neglected_.empty(); ++turn) {
    if (advance(part_, Rank::Plain)) return true;
    part_ = part_ == Part::Focus ? Part::Background : Part::Focus;
  }
  return advance(Part::Any, Rank::HeldBack);
}

bool Pilot::take_cue(const Pattern& cue, Int furthest) {
  for (auto best = chooser_.best_of(cue, furthest); best; best = chooser_.best_of(cue, furthest)) {
    if (!take(*best)) continue;
    if (walker_.stepper.families()[cue.family].role != Family::Role::Sync) cued_.insert(*best);
    return true;
  }
  return false;
}

bool Pilot::descend(const Pattern& cue, Int furthest, int depth) {
  if (depth == 0) return take_cue(cue, furthest);
  int& most = searched_[walker_.stepper.hash()];
  if (most >= depth) return false;
  most = depth;
  const size_t here = walker_.size();
  for (const Instance option : chooser_.options()) {
    if (search_left_-- <= 0) return false;
    if (!take(option)) continue;
    if (found_ || descend(cue, furthest, depth - 1)) return true;
    back_to(here);
  }
  return false;
}

// A race often depends on a step that is not taken, so it looks for the fewest that let the cue go.
bool Pilot::search_for(const Pattern& cue, Int furthest) {
  constexpr int kDeepest = 6;
  constexpr int kMostTried = 240;
  search_left_ = kMostTried / (1 + cues_missed_);
  searched_.clear();
  for (int depth = 1; depth <= kDeepest && search_left_ > 0; ++depth) {
    if (descend(cue, furthest, depth)) return true;
  }
  return false;
}

bool Pilot::run_until(const Pattern& cue) {
  const size_t here = walker_.size();
  const auto can_go = [&] { return chooser_.best_of(cue, kAnyDistance).has_value(); };
  while (!can_go() && advance_anywhere() && look_for_loop()) {
  }
  if (!found_ && can_go()) {
    shorten(
        walker_, here, walker_.size(), [&](Instance step) { return chooser_.is_background(step); }, can_go);
    chooser_.follow(here);
  }
  if (found_ || take_cue(cue, kAnyDistance)) return true;
  back_to(here);
  return false;
}

void Pilot::follow(size_t first_cue) {
  constexpr int kMostMissed = 4;
  for (size_t index = first_cue; index < guide_.script.size() && !is_over(); ++index) {
    const Pattern& cue = guide_.script[index];
    chooser_.expect(index);
    while (cue.is_rest && advance(Part::Focus, Rank::Deviates) && walker_.visits().size() == 1) {
    }
    if (cue.family < 0) continue;
    // A cache with nothing to catch up on has as good as done so.
    const bool may_add = walker_.stepper.families()[cue.family].role != Family::Role::Sync;
    const bool taken = (manner_.literal && (take_cue(cue, 0) || (may_add && search_for(cue, 0)))) ||
                       take_cue(cue, kAnyDistance) ||
                       (may_add && (search_for(cue, kAnyDistance) || (cues_missed_ < kMostMissed && run_until(cue))));
    if (!taken && may_add) ++cues_missed_;
    if (taken && !is_safety()) look_for_loop();
  }
  chooser_.expect(guide_.script.size());
}

void Pilot::wander() {
  constexpr std::uint32_t kLengths = 5;
  const size_t until = walker_.size() + (size_t{8} << (manner_.seed.value_or(0) % kLengths));
  for (auto step = chooser_.by_chance(); step && walker_.size() < until && !is_over(); step = chooser_.by_chance()) {
    if (take(*step) && !is_safety()) look_for_loop();
  }
}

bool Pilot::go_on() {
  while (advance_anywhere()) {
    if (!look_for_loop()) return true;
  }
  return shows(walker_.size()) || !(is_over() || met_a_limit_);
}

std::optional<bool> Pilot::coast(std::optional<int> fork, std::uint64_t most_work) {
  walker_.start(manner_.initial);
  if (!fork) return go_on() ? std::optional(found_) : std::nullopt;
  while (advance(Part::Any, Rank::Deviates) && walker_.visits().size() == 1) {
  }
  std::vector<Instance> ways;
  walker_.stepper.each_enabled(*fork, [&](Instance way, Binding) {
    ways.push_back(way);
    return true;
  });
  const size_t here = walker_.size();
  bool is_sure = !ways.empty();
  for (size_t way = 0; way < ways.size() && !found_; ++way) {
    if (walker_.stepper.work() > most_work) return {};
    back_to(here);
    neglected_.clear();
    loops_judged_ = 0;
    is_sure = take(ways[way]) && go_on() && is_sure;
  }
  return found_ || is_sure ? std::optional(found_) : std::nullopt;
}

// A run that goes on for ever must still end in the same state, and is then judged again.
void Pilot::trim() {
  const auto is_background = [&](Instance step) { return chooser_.is_background(step); };
  if (is_safety())
    return shorten(walker_, 0, walker_.size(), is_background, [&] { return walk::is_decided(walker_, question_); });
  const core::Claim claim = question_.claim->outline.claim;
  if (!loop_start_ || claim == core::Claim::Rate || claim == core::Claim::Deadline) return;
  const std::vector<Instance> whole = walker_.steps();
  const size_t length = whole.size() - *loop_start_;
  const std::uint64_t end = walker_.stepper.hash();
  shorten(walker_, 0, *loop_start_, is_background, [&] {
    return walker_.stepper.hash() == end && walker_.size() >= length &&
           std::ranges::binary_search(walker_.visits(), walker_.size() - length);
  });
  if (walker_.size() == whole.size()) return;
  found_ = false;
  if (shows(walker_.size() - length)) return;
  walker_.back_to(0);
  for (const Instance step : whole) walker_.take(step);
}

bool Pilot::fly() {
  constexpr int kMostRounds = 12;
  walker_.start(manner_.initial);
  found_ = is_safety() && walk::is_decided(walker_, question_);
  const auto rest_background = [&] {
    while (guide_.has_focus() && advance(Part::Background, Rank::Plain) && walker_.visits().size() == 1) {
    }
  };
  if (manner_.background_first) rest_background();
  follow(0);
  const core::Claim claim = question_.claim->outline.claim;
  const bool is_measured = claim == core::Claim::Deadline || claim == core::Claim::Rate;
  if (is_measured) shows({});
  const size_t loop = guide_.loop_start.value_or(guide_.script.size());
  for (int round = 0; round < kMostRounds && loop < guide_.script.size() && !is_over(); ++round) {
    chooser_.expect(loop);
    if (round > 0) rest_background();
    for (const Instance owed : std::set(neglected_)) {
      if (!is_over()) take(owed);
    }
    follow(loop);
  }
  if (manner_.seed && (guide_.script.empty() || *manner_.seed % 2 == 0)) wander();
  if (!found_) go_on();
  if (is_measured) shows({});
  if (!found_) return false;
  trim();
  return true;
}

}  // namespace kr::steer
