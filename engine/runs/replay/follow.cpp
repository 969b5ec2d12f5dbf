#include "runs/replay/follow.hpp"

#include <fmt/core.h>

#include <set>

#include "base/text.hpp"

namespace kr::replay {
namespace {

using Outcome = walk::Walker::Outcome;
using walk::Instance;

constexpr size_t kMostAdded = 500;
constexpr size_t kMostSecondThoughts = 300;

struct Planned {
  Instance instance;
  std::optional<size_t> recorded{};
  bool at_once = false;

  bool operator==(const Planned&) const = default;
};
using Plan = std::vector<Planned>;

// How far a plan gets. If it does not get to the end, the step at `taken` is the one that stops it.
struct Attempt {
  size_t initial;
  Plan plan;
  size_t taken = 0;
  Outcome outcome = Outcome::Taken;
  Followed followed{};
};

class Follower {
 public:
  Follower(walk::Walker& walker, const Script& script, Budget& budget,
           const std::function<bool(const Followed&)>& wanted)
      : walker_(walker), timeline_(script.timeline), budget_(budget), wanted_(wanted) {
    for (const Instance step : script.steps) as_recorded_.push_back({step, as_recorded_.size()});
  }

  Followed run() {
    walker_.start(0);
    const std::vector<size_t> starts = starts_of(walker_.stepper, timeline_);
    Followed best = starts.empty() ? no_start() : from_any(starts);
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

  Followed from_any(const std::vector<size_t>& starts) {
    std::optional<Attempt> best;
    for (const bool adding : {false, true}) {
      if (adding) best.reset();
      for (const size_t start : starts) {
        Attempt next = adding ? with_additions(start) : exactly(start);
        if (is_found_) return next.followed;
        if (!best || reach(next) > reach(*best)) best = std::move(next);
      }
    }
    try_plan(best.value().initial, best.value().plan);
    return best.value().followed;
  }

  static size_t reach(const Attempt& attempt) {
    return attempt.followed.obstacle ? attempt.followed.obstacle->step : SIZE_MAX;
  }

  // Just after the attempt has been made.
  void conclude(Attempt& attempt) {
    Followed& followed = attempt.followed;
    if (timeline_.loop_start) followed.loop_start = 0;
    for (size_t step = 0; step < attempt.taken; ++step) {
      const std::optional<size_t> recorded = followed.recorded.emplace_back(attempt.plan[step].recorded);
      if (recorded && recorded < timeline_.loop_start) followed.loop_start = step + 1;
    }
    if (attempt.taken < attempt.plan.size()) followed.obstacle = obstacle_in(attempt);
    is_found_ = !followed.obstacle && (!wanted_ || wanted_(followed));
  }

  // Where the walker has had to guess whether time stands still, the trace's own times may know better.
  Attempt exactly(size_t start) {
    Attempt plain = try_plan(start, as_recorded_);
    conclude(plain);
    if (is_found_ || !walker_.timing().has_guessed()) return plain;
    Plan plan = as_recorded_;
    for (size_t step = 0; step < plan.size(); ++step)
      plan[step].at_once = timeline_.steps[step].time == (step == 0 ? 0 : timeline_.steps[step - 1].time);
    Attempt timed = try_plan(start, std::move(plan));
    conclude(timed);
    return is_found_ || reach(timed) > reach(plain) ? timed : plain;
  }

  // Depth first, adding each step as late as it can come. Failing all else, the first dead end is the answer.
  Attempt with_additions(size_t start) {
    Attempt plain = exactly(start);
    if (!plain.followed.obstacle) return plain;
    std::optional<Attempt> first;
    struct Fork {
      Plan plan;
      std::vector<std::pair<Instance, size_t>> untried;
    };
    std::vector<Fork> forks;
    for (Plan plan = plain.plan; !first || second_thoughts_++ < kMostSecondThoughts;) {
      Attempt attempt = try_plan(start, std::move(plan));
      if (attempt.plan.size() > as_recorded_.size() + kMostAdded) break;
      std::vector<std::pair<Instance, size_t>> options = additions(attempt);
      if (options.empty() && forks.empty()) break;
      if (options.empty() && (!first || attempt.taken == attempt.plan.size())) {
        attempt.followed.detour = plain.followed.obstacle;
        conclude(attempt);
        if (is_found_) return attempt;
        if (!first) first = attempt;
      }
      forks.push_back({std::move(attempt.plan), std::move(options)});
      while (!forks.empty() && forks.back().untried.empty()) forks.pop_back();
      if (forks.empty()) break;
      const auto [instance, place] = forks.back().untried.back();
      forks.back().untried.pop_back();
      plan = forks.back().plan;
      plan.insert(plan.begin() + static_cast<std::ptrdiff_t>(place), {instance});
    }
    return std::move(first).value_or(std::move(plain));
  }

  // A recorded step that had to be added earlier is not taken twice. Nor is that of a cache with nothing to catch up
  // on.
  Attempt try_plan(size_t start, Plan plan) {
    if (walker_.initial() != start) {
      walker_.start(start);
      walked_.clear();
    }
    Attempt attempt{start, std::move(plan)};
    attempt.taken = std::ranges::mismatch(walked_, attempt.plan).in1 - walked_.begin();
    walker_.back_to(attempt.taken);
    while (attempt.taken < attempt.plan.size()) {
      budget_.check();
      const auto next = attempt.plan.begin() + static_cast<std::ptrdiff_t>(attempt.taken);
      attempt.outcome = walker_.take(next->instance, next->at_once);
      if (attempt.outcome == Outcome::Taken) {
        ++attempt.taken;
        continue;
      }
      if (attempt.outcome != Outcome::Disabled) break;
      const auto early = std::find_if(std::reverse_iterator(next), attempt.plan.rend(),
                                      [&](const Planned& step) { return step.instance == next->instance; });
      if (early != attempt.plan.rend() && !early->recorded) {
        early->recorded = next->recorded;
      } else if (!next->recorded ||
                 walker_.stepper.families()[next->instance.family].role != evaluate::Family::Role::Sync) {
        break;
      }
      attempt.plan.erase(next);
    }
    walked_.assign(attempt.plan.begin(), attempt.plan.begin() + static_cast<std::ptrdiff_t>(attempt.taken));
    return attempt;
  }

  // Each step with its place, the likeliest last.
  std::vector<std::pair<Instance, size_t>> additions(const Attempt& attempt) {
    std::vector<std::pair<Instance, size_t>> options;
    if (attempt.taken == attempt.plan.size()) return options;
    if (attempt.outcome == Outcome::Late) {
      for (const walk::Timing::Bound& bound : walker_.timing().conflict()) {
        const Instance due = walker_.clocked(bound.action);
        if (!bound.is_deadline || attempt.plan[bound.until].instance == due) continue;
        for (size_t place = bound.since; place <= bound.until; ++place) options.emplace_back(due, place);
      }
      std::ranges::stable_sort(options, {}, &std::pair<Instance, size_t>::second);
      return options;
    }
    evaluate::Stepper& stepper = walker_.stepper;
    const Instance stuck = attempt.plan[attempt.taken].instance;
    if (!is_elsewhere(stepper, stuck)) {
      for (const Instance sync : syncs_that_enable(stuck)) options.emplace_back(sync, attempt.taken);
      return options;
    }
    std::set<Instance> just_added;  // A process may go round in circles.
    for (size_t step = attempt.taken; step > 0 && !attempt.plan[step - 1].recorded; --step)
      just_added.insert(attempt.plan[step - 1].instance);
    const std::vector<core::Int> binding = stepper.binding(stuck);
    const std::span indices = std::span(binding).first(stepper.families()[stuck.family].of_owner);
    for (const int family : station_of(stepper, stuck.family, binding).families) {
      stepper.each_enabled(family, [&](Instance step, std::span<const core::Int> own) {
        if (std::ranges::equal(own.first(indices.size()), indices) && !just_added.contains(step))
          options.emplace(options.begin(), step, attempt.taken);
        return true;
      });
    }
    return options;
  }

  // The model may have gained a cache since the trace was made. Its actor then has to see what it acts on first.
  std::vector<Instance> syncs_that_enable(Instance stuck) {
    evaluate::Stepper& stepper = walker_.stepper;
    std::vector<Instance> syncs;
    for (int family = 0; family < std::ssize(stepper.families()); ++family) {
      const evaluate::Family& watch = stepper.families()[family];
      const auto is_of_it = [&](const Planned& step) { return step.instance.family == family; };
      if (watch.role != evaluate::Family::Role::Sync || watch.actor != stepper.families()[stuck.family].actor ||
          std::ranges::any_of(as_recorded_, is_of_it))
        continue;
      stepper.each_enabled(family, [&](Instance sync, std::span<const core::Int>) {
        syncs.push_back(sync);
        return true;
      });
    }
    const size_t steps = walker_.size();
    std::erase_if(syncs, [&](Instance sync) {
      const bool enables = walker_.take(sync) == Outcome::Taken && stepper.is_enabled(stuck);
      walker_.back_to(steps);
      return !enables;
    });
    return syncs;
  }

  // It is the next recorded step's, even if an added one is what cannot be taken.
  Obstacle obstacle_in(const Attempt& attempt) {
    const auto stuck = attempt.plan.begin() + static_cast<std::ptrdiff_t>(attempt.taken);
    Obstacle obstacle = obstacle_to(walker_, stuck->instance, attempt.outcome);
    const auto next = std::find_if(stuck, attempt.plan.end(), [](const Planned& step) { return step.recorded; });
    obstacle.step = next == attempt.plan.end() ? as_recorded_.size() - 1 : next->recorded.value();
    if (next != stuck) {
      obstacle.why =
          fmt::format("{} has to come first, and {}", walker_.stepper.label(stuck->instance).id, obstacle.why);
    }
    return obstacle;
  }

  walk::Walker& walker_;
  const trace::Timeline& timeline_;
  Budget& budget_;
  const std::function<bool(const Followed&)>& wanted_;
  Plan as_recorded_;
  Plan walked_;            // What the walker has taken.
  bool is_found_ = false;  // That is a run that is wanted.
  size_t second_thoughts_ = 0;
};

}  // namespace

Followed follow(walk::Walker& walker, const Script& script, Budget& budget,
                const std::function<bool(const Followed&)>& wanted) {
  return Follower(walker, script, budget, wanted).run();
}

}  // namespace kr::replay
