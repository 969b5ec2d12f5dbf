#include "runs/steer/chooser.hpp"

#include <numeric>

namespace kr::steer {
namespace {

constexpr int kMostCompared = 512;

}  // namespace

Chooser::Chooser(walk::Walker& walker, const Guide& guide, const Manner& manner)
    : walker_(walker),
      stepper_(walker.stepper),
      guide_(guide),
      manner_(manner),
      dice_(manner.seed.value_or(0)),
      used_at_(guide.preferred.size()) {
  for (int index = 0; index < std::ssize(stepper_.families()); ++index) {
    const Family& family = stepper_.families()[index];
    if (family.possible && (family.fairness != core::Fairness::None || family.timed)) owed_.push_back(index);
  }
}

void Chooser::follow(size_t unchanged) {
  ruled_out_.erase(ruled_out_.lower_bound({unchanged + 1, {}}), ruled_out_.end());
  for (std::optional<size_t>& step : used_at_) {
    if (step >= unchanged) step.reset();
  }
  for (size_t step = unchanged; step < walker_.size(); ++step) {
    const Instance taken = walker_.steps()[step];
    const std::vector<Int> binding = stepper_.binding(taken);
    for (size_t cue = 0; cue < used_at_.size(); ++cue) {
      if (used_at_[cue] || guide_.preferred[cue].family != taken.family || !guide_.preferred[cue].distance(binding))
        continue;
      used_at_[cue] = step;
      break;
    }
  }
}

// It finishes a process that has begun, and keeps to one action for as long as that can go on. So a costly guard is
// seldom looked at in vain, and one step of a cache covers many changes.
std::vector<int> Chooser::order() {
  std::vector<int> families = owed_;
  if (manner_.seed) {
    for (size_t i = families.size(); i > 1; --i) std::swap(families[i - 1], families[dice_() % i]);
    return families;
  }
  std::rotate(families.begin(), std::ranges::lower_bound(families, last_family_), families.end());
  std::ranges::stable_sort(families, {}, [&](int family) {
    const Family::Role role = stepper_.families()[family].role;
    if (role == Family::Role::Sync || role == Family::Role::Standby) return manner_.caches_first ? 0 : 3;
    return role == Family::Role::Step ? 1 : 2;
  });
  return families;
}

bool Chooser::is_in(Part part, const Family& family, Binding binding) const {
  if (part == Part::Any) return true;
  if (family.role == Family::Role::Sync || family.role == Family::Role::Standby) return true;
  const std::optional<size_t> subject = guide_.subject_of(family);
  const bool in_focus = !subject || guide_.in_focus(family, *subject, binding[*subject]).value_or(true);
  return in_focus == (part == Part::Focus);
}

bool Chooser::is_background(Instance instance) const {
  return !is_in(Part::Focus, stepper_.families()[instance.family], stepper_.binding(instance));
}

Chooser::Candidate Chooser::assess(Instance instance, Binding binding) {
  const Family& family = stepper_.families()[instance.family];
  const auto [after, within] = stepper_.wait(instance);
  if (is_ruled_out(instance) || (family.fairness == core::Fairness::None && within == kUnbounded)) return {};
  const auto rivals = [&](const Pattern& cue) { return cue.family == instance.family && cue.is_rivalled_by(binding); };
  const auto matches = [&](const Pattern& cue) { return cue.family == instance.family && cue.distance(binding); };
  const bool is_cache = family.role == Family::Role::Sync;
  const std::span to_come = std::span(guide_.script).subspan(is_cache ? guide_.script.size() : next_);
  if (!to_come.empty() && rivals(to_come[0]) && !is_background(instance)) return {};
  if (!to_come.empty() && to_come[0].is_rest && (after > 0 || std::ranges::any_of(to_come, rivals))) return {};

  const bool is_held = std::ranges::any_of(guide_.held_back, matches);
  const Rank if_preferred = after > 0 ? Rank::Waits : Rank::Preferred;
  bool deviates = false;
  for (size_t cue = 0; cue < used_at_.size(); ++cue) {
    if (used_at_[cue]) continue;
    if (matches(guide_.preferred[cue])) return {is_held ? Rank::HeldBack : if_preferred, 0, instance};
    deviates = deviates || rivals(guide_.preferred[cue]);
  }
  if (is_held) return {Rank::HeldBack, 1, instance};
  if (deviates) return {Rank::Deviates, 0, instance};
  if (after > 0) return {Rank::Waits, walker_.ready_at(instance), instance};
  if (std::ranges::any_of(to_come, rivals))
    return {Rank::Scripted, std::ranges::any_of(to_come, matches) ? 0 : 1, instance};
  // The background keeps out of the way of the focus where it can.
  const bool intrudes = guide_.touches_focus(family, binding) == true && is_background(instance);
  return {Rank::Plain, intrudes ? 1 : 0, instance};
}

Chooser::Candidate Chooser::best_in(int family, Part part) {
  const Family& of = stepper_.families()[family];
  Candidate best;
  int plain = 0;
  unsigned ties = 0;
  const auto visit = [&](Instance instance, Binding binding) {
    if (!is_in(part, of, binding)) return true;
    const Candidate candidate = assess(instance, binding);
    const auto order = std::pair(candidate.rank, candidate.cost) <=> std::pair(best.rank, best.cost);
    ties = std::is_lt(order) ? 1 : ties + (std::is_eq(order) ? 1 : 0);
    if (std::is_lt(order) || (std::is_eq(order) && manner_.seed && dice_() % ties == 0)) best = candidate;
    if (best.rank > Rank::Plain) return true;
    const bool will_do = best.cost == 0 && !manner_.seed;
    return !will_do && ++plain < kMostCompared;
  };
  const bool by_row = guide_.subject_of(of) == size_t{0};
  stepper_.each_enabled(family, visit, [&](Int first) { return !by_row || is_in(part, of, {&first, 1}); });
  return best;
}

std::optional<Instance> Chooser::pick(Part part, Rank worst) {
  Candidate best;
  for (const int family : order()) {
    const Candidate candidate = best_in(family, part);
    if (std::pair(candidate.rank, candidate.cost) < std::pair(best.rank, best.cost)) best = candidate;
    if (best.rank <= Rank::Plain) break;
  }
  if (best.rank > worst) return {};
  const Family::Role role = stepper_.families()[best.instance.family].role;
  if (role == Family::Role::Action || role == Family::Role::Start) last_family_ = best.instance.family;
  return best.instance;
}

std::vector<Instance> Chooser::options() {
  constexpr int kMostOfOne = 3;
  std::vector<Candidate> candidates;
  for (const int family : owed_) {
    int count = 0;
    const Family& of = stepper_.families()[family];
    const bool by_row = guide_.subject_of(of) == size_t{0};
    stepper_.each_enabled(
        family,
        [&](Instance instance, Binding binding) {
          const Candidate candidate = is_in(Part::Focus, of, binding) ? assess(instance, binding) : Candidate{};
          if (candidate.rank > Rank::Waits) return true;
          candidates.push_back(candidate);
          return ++count < kMostOfOne;
        },
        [&](Int first) {
          return !by_row || is_in(Part::Focus, of, {&first, 1});
        });
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::rank);
  std::vector<Instance> instances(candidates.size());
  std::ranges::transform(candidates, instances.begin(), &Candidate::instance);
  return instances;
}

std::optional<Instance> Chooser::by_chance() {
  std::vector<int> families(stepper_.families().size());
  std::iota(families.begin(), families.end(), 0);
  for (size_t left = families.size(); left > 0; --left) {
    std::swap(families[left - 1], families[dice_() % left]);
    std::optional<Instance> chosen;
    unsigned seen = 0;
    stepper_.each_enabled(families[left - 1], [&](Instance instance, Binding) {
      if (!is_ruled_out(instance) && !is_background(instance) && dice_() % ++seen == 0) chosen = instance;
      return seen < kMostCompared;
    });
    if (chosen) return chosen;
  }
  return {};
}

std::optional<Instance> Chooser::best_of(const Pattern& cue, Int furthest) {
  std::optional<Instance> best;
  const auto visit = [&](Instance instance, Binding binding) {
    std::optional<Int> distance = is_ruled_out(instance) ? std::nullopt : cue.distance(binding);
    if (!distance) return true;
    if (manner_.seed && *distance > 0) distance = 1 + static_cast<Int>(dice_() % kMostCompared);
    if (*distance <= furthest) {
      best = instance;
      furthest = *distance - 1;
    }
    return furthest >= 0;
  };
  stepper_.each_enabled(cue.family, visit, [&](Int first) { return cue.allows(0, first); });
  return best;
}

}  // namespace kr::steer
