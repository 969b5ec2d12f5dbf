#include "report/render/essence.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

namespace kr::drawing {
namespace {

using trace::Step;
using trace::Timeline;

// Distances, for steps that are on no chain of dependence to the outcome.
constexpr int kSideways = 2;  // It is part of the loop, or follows from a step that is on one.
constexpr int kRemote = 8;    // It cannot be ruled out.
constexpr int kUnrelated = 1 << 20;

// One run may show several objects failing, and its background is that of the first. Pods are named after their owner.
bool is_of_interest(const Timeline& timeline, const Step& step) {
  const auto is_of_the_blamed = [&](const trace::Change& change) {
    return !timeline.objects.empty() && change.variable.find('[' + timeline.objects[0].name + '-') != std::string::npos;
  };
  return step.delivers.empty() && (!step.background || std::ranges::any_of(step.changes, is_of_the_blamed));
}

// Those at which the property takes note of the run: it is decided, counts, or begins to wait.
std::set<size_t> landmarks_of(const Timeline& timeline) {
  std::set<size_t> landmarks;
  if (timeline.waiting_from > 0) landmarks.insert(*timeline.waiting_from - 1);
  if (!timeline.loop_start && !timeline.steps.empty()) landmarks.insert(timeline.steps.size() - 1);
  for (size_t index = 0; index < timeline.steps.size(); ++index) {
    if (timeline.steps[index].count > 0) landmarks.insert(index);
  }
  return landmarks;
}

// A failure that never ends depends on what does not happen too, which no experiment on one step shows. So no step is
// ruled out. Next to its grounds come what follows from them and from faults, and most of all the steps with which
// that comes to a stop, such as a scheduler's finding no node.
void add_what_it_is_stuck_with(const Timeline& timeline, std::vector<int>& distances) {
  const std::vector<Step>& steps = timeline.steps;
  std::set<size_t> needed;
  for (const Step& step : steps) needed.insert(step.needs.begin(), step.needs.end());
  std::vector<bool> follows(steps.size());
  for (size_t index = 0; index < steps.size(); ++index) {
    const bool is_a_sequel = std::ranges::any_of(steps[index].needs, [&](size_t cause) { return follows[cause]; });
    follows[index] = is_a_sequel || distances[index] == 0 || steps[index].unforced;
    int distance = follows[index] || index >= timeline.loop_start ? kSideways : kRemote;
    if (timeline.grounds && !needed.contains(index) && is_of_interest(timeline, steps[index])) distance = distance / 2;
    distances[index] = std::min(distances[index], distance);
  }
}

// For each step, the shortest chain of dependence from it to the outcome.
std::vector<int> distances_of(const Timeline& timeline, const std::set<size_t>& landmarks) {
  std::vector<int> distances(timeline.steps.size(), timeline.grounds ? kUnrelated : kSideways);
  for (const size_t index : landmarks) distances[index] = 0;
  for (const size_t index : timeline.grounds.value_or(std::vector<size_t>())) distances[index] = 0;
  if (timeline.loop_start) add_what_it_is_stuck_with(timeline, distances);
  for (size_t index = distances.size(); index-- > 0;) {
    for (const std::vector<size_t>* causes : {&timeline.steps[index].needs, &timeline.steps[index].lacks}) {
      for (const size_t cause : *causes) distances[cause] = std::min(distances[cause], distances[index] + 1);
    }
  }
  return distances;
}

// What a reader could not guess counts for most: a stale view, a step that need not have happened, the end of a wait,
// and a step on which another actor goes on, or that is the last of its chain.
std::vector<int> weights_of(const Timeline& timeline, const std::vector<int>& distances) {
  const std::vector<Step>& steps = timeline.steps;
  std::set<size_t> handed_on;
  std::set<size_t> needed;
  for (size_t index = 0; index < steps.size(); ++index) {
    for (const size_t cause : steps[index].needs) {
      if (distances[index] < kUnrelated && steps[cause].actor != steps[index].actor) handed_on.insert(cause);
      needed.insert(cause);
    }
  }
  std::vector<int> weights;
  Millis last_time = 0;
  for (size_t index = 0; index < steps.size(); ++index) {
    const Step& step = steps[index];
    const bool ends_a_wait = is_of_interest(timeline, step) && std::exchange(last_time, step.time) < step.time;
    const std::initializer_list<std::pair<bool, int>> merits{{!step.stale.empty(), 6},
                                                             {step.unforced, 5},
                                                             {distances[index] == 0, 2},
                                                             {ends_a_wait, 2},
                                                             {handed_on.contains(index) || !needed.contains(index), 2},
                                                             {!step.changes.empty(), 2},
                                                             {timeline.loop_start && index >= *timeline.loop_start, 2}};
    weights.push_back(-std::min(distances[index], kRemote));
    for (const auto& [applies, worth] : merits) weights.back() += applies ? worth : 0;
  }
  return weights;
}

// The same action of any instance of an actor.
std::string kind_of(const Step& step) { return step.actor.substr(0, step.actor.find('[')) + '.' + step.action; }

}  // namespace

Essence essence_of(const trace::Saved& saved, const std::vector<bool>& eligible, size_t most) {
  constexpr int kForRepeating = 4;
  constexpr size_t kFew = 8;
  const Timeline& timeline = saved.timeline;
  const std::vector<Step>& steps = timeline.steps;
  const std::set<size_t> landmarks = landmarks_of(timeline);
  const std::vector<int> distances = distances_of(timeline, landmarks);
  const std::vector<int> weights = weights_of(timeline, distances);
  Essence essence{std::vector<bool>(steps.size()), std::vector<bool>(steps.size())};
  for (size_t index = 0; index < steps.size(); ++index)
    essence.bears[index] = distances[index] < kUnrelated && is_of_interest(timeline, steps[index]);

  // If far from all can be shown, those beyond the first few have to be worth their line.
  const size_t enough = std::cmp_greater(std::ranges::count(essence.bears, true), most + most / 2) ? kFew : most;
  size_t count = 0;
  std::map<std::string, int> told;
  const auto keep_alone = [&](size_t index) {
    if (essence.kept[index] || !eligible[index]) return;
    essence.kept[index] = true;
    ++count;
    ++told[kind_of(steps[index])];
  };
  const auto keep = [&](size_t index) {
    keep_alone(index);
    if (!steps[index].lacks.empty()) keep_alone(steps[index].lacks.back());
  };
  if (!landmarks.empty()) std::ranges::for_each(std::array{*landmarks.begin(), *landmarks.rbegin()}, keep);
  while (count < most) {
    std::optional<std::pair<int, size_t>> best;
    for (size_t index = 0; index < steps.size(); ++index) {
      if (!essence.bears[index] || !eligible[index] || essence.kept[index]) continue;
      const int weight = weights[index] - kForRepeating * told[kind_of(steps[index])];
      if (!best || weight > best->first) best = {weight, index};
    }
    if (!best || (count >= enough && best->first < 0)) break;
    keep(best->second);
  }
  return essence;
}

std::optional<size_t> nearest_cause(const Timeline& timeline, const std::vector<bool>& kept, size_t step) {
  const std::vector<size_t>& needs = timeline.steps[step].needs;
  for (std::set<size_t> causes(needs.begin(), needs.end()); !causes.empty();) {
    const size_t latest = *causes.rbegin();
    if (kept[latest]) return latest;
    causes.erase(latest);
    causes.insert(timeline.steps[latest].needs.begin(), timeline.steps[latest].needs.end());
  }
  return {};
}

}  // namespace kr::drawing
