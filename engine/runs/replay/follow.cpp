#include "runs/replay/follow.hpp"

#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "check/decision.hpp"

namespace kr::replay {
namespace {

using Outcome = Walker::Outcome;

constexpr size_t kMostAdded = 500;
constexpr size_t kMostSecondThoughts = 300;

struct Planned {
  int action;
  std::optional<size_t> recorded{};
};
using Plan = std::vector<Planned>;

// How far a plan gets. If it does not get to the end, the step at `taken` is the one that stops it.
struct Attempt {
  Plan plan;
  size_t taken = 0;
  Outcome outcome = Outcome::Taken;
  std::vector<Walker::Bound> conflict{};
  Atlas::Place* end = nullptr;
};

class Follower {
 public:
  Follower(const core::Model& model, const trace::Timeline& timeline, const std::vector<int>& clocked, Budget& budget,
           const std::function<bool(const Followed&)>& wanted)
      : model_(model),
        timeline_(timeline),
        clocked_(clocked),
        budget_(budget),
        wanted_(wanted),
        atlas_(model, clocked),
        solver_(model, budget) {
    for (const int action : actions_of(model, timeline)) {
      if (action < 0) break;
      as_recorded_.push_back({action, as_recorded_.size()});
    }
  }

  Followed run() {
    const std::vector<int> starts = starts_of(model_, timeline_);
    Followed best = starts.empty() ? no_start() : from_any(starts);
    std::optional<core::Run> timed = check::realize(solver_, model_, best.run, clocked_);
    if (!timed) throw InternalError("Z3 finds no timestamps for a run that was followed");
    best.run = std::move(*timed);
    if (as_recorded_.size() < timeline_.steps.size())
      best.obstacle = {Obstacle::Kind::Missing, as_recorded_.size(), "the model has no such action"};
    if (best.obstacle) best.loop_start.reset();
    return best;
  }

 private:
  [[nodiscard]] Followed no_start() const {
    std::vector<std::string> values;
    values.reserve(timeline_.start.size());
    for (const auto& [variable, value] : timeline_.start) values.push_back(fmt::format("{} = {}", variable, value));
    return {.obstacle = Obstacle{Obstacle::Kind::Start, 0, "no initial state has " + abridged(values)}};
  }

  Followed from_any(const std::vector<int>& starts) {
    std::optional<Followed> best;
    const auto reach = [](const Followed& each) { return each.obstacle ? each.obstacle->step : SIZE_MAX; };
    for (const bool adding : {false, true}) {
      if (adding) best.reset();
      for (const int start : starts) {
        initial_ = start;
        Followed next = adding ? with_additions() : exactly();
        if (is_wanted(next)) return next;
        if (!best || reach(next) > reach(*best)) best = std::move(next);
      }
    }
    return std::move(best).value();
  }

  [[nodiscard]] bool is_wanted(const Followed& followed) const {
    return !followed.obstacle && (!wanted_ || wanted_(followed));
  }

  // Z3 has the last word on a step that the walker finds too late.
  Followed exactly() {
    Attempt attempt = try_plan(as_recorded_);
    const auto fits = [&](size_t steps) {
      core::Run run{.initial = initial_};
      for (size_t step = 0; step < steps; ++step) run.actions.push_back(attempt.plan[step].action);
      return core::replay(model_, run) && solver_.schedule(run, clocked_, {}).fits();
    };
    if (attempt.outcome != Outcome::Late || !fits(attempt.taken + 1)) return tell(attempt);
    for (attempt.conflict.clear(); attempt.taken < attempt.plan.size(); ++attempt.taken) {
      const Atlas::Move& move = atlas_.move(*attempt.end, attempt.plan[attempt.taken].action);
      attempt.outcome = move.enabled ? Outcome::Late : Outcome::Disabled;
      if (!move.enabled || !fits(attempt.taken + 1)) return tell(attempt);
      attempt.outcome = Outcome::Halted;
      if (move.next == nullptr) return tell(attempt);
      attempt.end = move.next;
    }
    return tell(attempt);
  }

  // Depth first, adding each step as late as it can come. Failing all else, the first dead end is the answer.
  Followed with_additions() {
    Followed plain = exactly();
    if (!plain.obstacle) return plain;
    std::optional<Followed> first;
    struct Fork {
      Plan plan;
      std::vector<std::pair<int, size_t>> untried;
    };
    std::vector<Fork> forks;
    for (Plan plan = as_recorded_; !first || second_thoughts_++ < kMostSecondThoughts;) {
      Attempt attempt = try_plan(std::move(plan));
      if (attempt.plan.size() > as_recorded_.size() + kMostAdded) break;
      std::vector<std::pair<int, size_t>> options = additions(attempt);
      if (options.empty() && forks.empty()) break;
      if (options.empty() && (!first || attempt.taken == attempt.plan.size())) {
        Followed followed = tell(attempt);
        followed.detour = plain.obstacle;
        if (is_wanted(followed)) return followed;
        if (!first) first = std::move(followed);
      }
      forks.push_back({std::move(attempt.plan), std::move(options)});
      while (!forks.empty() && forks.back().untried.empty()) forks.pop_back();
      if (forks.empty()) break;
      const auto [action, place] = forks.back().untried.back();
      forks.back().untried.pop_back();
      plan = forks.back().plan;
      plan.insert(plan.begin() + static_cast<std::ptrdiff_t>(place), {action});
    }
    return std::move(first).value_or(std::move(plain));
  }

  // A recorded step that had to be added earlier is not taken twice. Nor is that of a cache with nothing to catch up
  // on.
  Attempt try_plan(Plan plan) {
    budget_.check();
    Walker walker(atlas_, initial_);
    Attempt attempt{std::move(plan)};
    while (attempt.taken < attempt.plan.size()) {
      const auto next = attempt.plan.begin() + static_cast<std::ptrdiff_t>(attempt.taken);
      attempt.outcome = walker.take(next->action);
      if (attempt.outcome == Outcome::Taken) {
        ++attempt.taken;
        continue;
      }
      const auto early = std::find_if(std::reverse_iterator(next), attempt.plan.rend(),
                                      [&](const Planned& step) { return step.action == next->action; });
      if (attempt.outcome != Outcome::Disabled) break;
      if (early != attempt.plan.rend() && !early->recorded) {
        early->recorded = next->recorded;
      } else if (!next->recorded || std::ranges::count(model_.watches, next->action, &core::Watch::sync) == 0) {
        break;
      }
      attempt.plan.erase(next);
    }
    attempt.conflict = walker.conflict();
    attempt.end = &walker.here();
    return attempt;
  }

  // Each action with its place, the likeliest last.
  std::vector<std::pair<int, size_t>> additions(const Attempt& attempt) {
    std::vector<std::pair<int, size_t>> options;
    if (attempt.taken == attempt.plan.size()) return options;
    if (attempt.outcome == Outcome::Late) {
      for (const Walker::Bound& bound : attempt.conflict) {
        if (!bound.is_deadline || attempt.plan[bound.until].action == bound.action) continue;
        for (size_t place = bound.since; place <= bound.until; ++place) options.emplace_back(bound.action, place);
      }
      std::ranges::stable_sort(options, {}, &std::pair<int, size_t>::second);
      return options;
    }
    const core::State& state = *attempt.end->state;
    const auto position = process_elsewhere(model_, model_.actions[attempt.plan[attempt.taken].action], state);
    if (!position) return options;
    std::set<int> just_added;  // A process may go round in circles.
    for (size_t step = attempt.taken; step > 0 && !attempt.plan[step - 1].recorded; --step)
      just_added.insert(attempt.plan[step - 1].action);
    for (const int action : awaited_steps(model_, *position, state)) {
      if (atlas_.move(*attempt.end, action).enabled && !just_added.contains(action))
        options.emplace(options.begin(), action, attempt.taken);
    }
    return options;
  }

  [[nodiscard]] Followed tell(const Attempt& attempt) const {
    Followed followed{.run = {.initial = initial_}};
    if (timeline_.loop_start) followed.loop_start = 0;
    for (size_t step = 0; step < attempt.taken; ++step) {
      const auto [action, recorded] = attempt.plan[step];
      followed.run.actions.push_back(action);
      followed.recorded.push_back(recorded);
      if (recorded && recorded < timeline_.loop_start) followed.loop_start = step + 1;
    }
    core::replay(model_, followed.run);
    if (attempt.taken < attempt.plan.size()) followed.obstacle = obstacle_to(attempt);
    return followed;
  }

  // It is the next recorded step's, even if an added one is what cannot be taken.
  [[nodiscard]] Obstacle obstacle_to(const Attempt& attempt) const {
    const auto stuck = attempt.plan.begin() + static_cast<std::ptrdiff_t>(attempt.taken);
    const core::State& state = *attempt.end->state;
    Obstacle obstacle{Obstacle::Kind::Timing, 0, "time rules it out"};
    if (attempt.outcome == Outcome::Halted) {
      obstacle = why_halted(model_, stuck->action, state);
    } else if (attempt.outcome == Outcome::Disabled) {
      obstacle = {Obstacle::Kind::Guard, 0, why_disabled(model_, stuck->action, state)};
    } else if (!attempt.conflict.empty()) {
      obstacle.why = why_late(model_, attempt.conflict);
    }
    const auto next = std::find_if(stuck, attempt.plan.end(), [](const Planned& step) { return step.recorded; });
    obstacle.step = next == attempt.plan.end() ? as_recorded_.size() - 1 : next->recorded.value();
    if (next != stuck)
      obstacle.why = fmt::format("{} has to come first, and {}", model_.actions[stuck->action].id, obstacle.why);
    return obstacle;
  }

  const core::Model& model_;
  const trace::Timeline& timeline_;
  const std::vector<int>& clocked_;
  Budget& budget_;
  const std::function<bool(const Followed&)>& wanted_;
  Atlas atlas_;
  smt::Solver solver_;
  Plan as_recorded_;
  int initial_ = 0;
  size_t second_thoughts_ = 0;
};

}  // namespace

std::vector<int> starts_of(const core::Model& model, const trace::Timeline& timeline) {
  std::vector<int> starts;
  starts.reserve(model.initial.size());
  while (starts.size() < model.initial.size()) starts.push_back(static_cast<int>(starts.size()));
  for (const trace::Change& given : timeline.start) {
    const auto found = std::ranges::find(model.slots, given.variable, &core::Slot::name);
    if (found == model.slots.end()) continue;
    const int slot = static_cast<int>(found - model.slots.begin());
    std::erase_if(starts,
                  [&](int start) { return format_slot(model, slot, model.initial[start][slot]) != given.value; });
  }
  return starts;
}

std::vector<int> actions_of(const core::Model& model, const trace::Timeline& timeline) {
  std::map<std::string_view, int> by_id;
  for (int index = 0; index < std::ssize(model.actions); ++index) by_id.emplace(model.actions[index].id, index);
  std::vector<int> actions;
  actions.reserve(timeline.steps.size());
  for (const trace::Step& step : timeline.steps) {
    const auto found = by_id.find(step.id);
    actions.push_back(found == by_id.end() ? -1 : found->second);
  }
  return actions;
}

std::vector<int> every_clock(const core::Model& model) {
  std::vector<int> clocked;
  for (int index = 0; index < std::ssize(model.actions); ++index) {
    if (model.timed(model.actions[index])) clocked.push_back(index);
  }
  return clocked;
}

Followed follow(const core::Model& model, const trace::Timeline& timeline, const std::vector<int>& clocked,
                Budget& budget, const std::function<bool(const Followed&)>& wanted) {
  return Follower(model, timeline, clocked, budget, wanted).run();
}

}  // namespace kr::replay
