#include "runs/simulate/walk.hpp"

#include <numeric>

namespace kr::simulate {
namespace {

constexpr Millis kEndOfTime = kUnbounded / 16;

}  // namespace

Strider::Strider(const search::Problem& problem, const interpreter::Interpreter& kernel, Budget& budget)
    : problem_(problem),
      kernel_(kernel),
      budget_(budget),
      words_(problem.layout.words),
      durations_(problem),
      successors_(core::kBatch * problem.live_actions * words_),
      causes_(core::kBatch * problem.live_actions) {}

// A deadline that has shrunk past the present lets no time pass, but forbids no step.
void Strider::read_clocks(Lane& lane, const Word* state, const Word* enabled) {
  Moment& now = lane.walk.moments.back();
  const int taken = lane.walk.actions.empty() ? -1 : lane.walk.actions.back();
  std::vector<std::pair<int, Millis>> since;
  for (size_t bit = 0; bit < problem_.timed.size(); ++bit) {
    if (!core::row_bit(enabled, bit)) continue;
    const int action = problem_.timed[bit];
    const auto known = std::ranges::lower_bound(lane.since, action, {}, &std::pair<int, Millis>::first);
    const bool runs_on = action != taken && known != lane.since.end() && known->first == action;
    since.emplace_back(action, runs_on ? known->second : now.entered);
    const Millis within = durations_.in(problem_.model.actions[action].within, state);
    if (within < kUnbounded) now.due = std::min(now.due, std::max(now.entered, since.back().second + within));
  }
  for (const auto& [action, began] : since) {
    if (began + durations_.in(problem_.model.actions[action].after, state) > now.due) now.too_early.push_back(action);
  }
  lane.since = std::move(since);
}

bool Strider::step(Lane& lane, const Guide& guide, std::vector<std::pair<int, size_t>>& successors, size_t most_steps) {
  Walk& walk = lane.walk;
  const Moment& now = walk.moments.back();
  const Word* state = &walk.states[walk.states.size() - words_];
  std::erase_if(successors, [&](const auto& next) { return std::ranges::binary_search(now.too_early, next.first); });
  if (successors.empty()) {
    for (const auto& [action, began] : lane.since) {
      if (now.due < kUnbounded) walk.stuck.push_back({action, {now.due - began, now.due - began}});
    }
    return false;
  }
  if (walk.actions.size() >= most_steps || now.entered > kEndOfTime) return false;

  std::ranges::sort(successors);
  std::vector<Offer> offers;
  offers.reserve(successors.size());
  for (const auto& [action, place] : successors) {
    const auto clock = std::ranges::lower_bound(lane.since, action, {}, &std::pair<int, Millis>::first);
    const bool waits = clock != lane.since.end() && clock->first == action;
    const Millis allowed = waits ? clock->second + durations_.in(problem_.model.actions[action].after, state) : 0;
    offers.push_back({action, std::max(now.entered, allowed)});
  }
  const std::optional<Choice> choice = guide.choose(offers, now);
  if (!choice) return false;
  const Offer& offer = offers[choice->offer];
  const Word* next = &successors_[successors[choice->offer].second * words_];
  walk.actions.push_back(offer.action);
  walk.states.insert(walk.states.end(), next, next + words_);
  walk.moments.push_back({.entered = std::max(offer.earliest, std::min(choice->time, now.due))});
  return true;
}

std::vector<Walk> Strider::walk(std::span<const Guide> guides, size_t most_steps) {
  std::vector<Lane> lanes;
  for (const Guide& guide : guides) {
    lanes.push_back({{.initial = guide.initial,
                      .states = problem_.layout.pack(problem_.model.initial[guide.initial]),
                      .moments = {Moment{}}}});
  }
  const size_t row_words = core::row_words(problem_.probes[search::Problem::kClockProbe]);
  std::vector<Word> enabled(core::kBatch * row_words);
  std::vector<std::vector<std::pair<int, size_t>>> successors(lanes.size());
  std::vector<size_t> going(lanes.size());
  std::iota(going.begin(), going.end(), 0);
  for (std::vector<Word> states; !going.empty(); states.clear()) {
    budget_.check();
    for (const size_t lane : going) {
      const std::vector<Word>& own = lanes[lane].walk.states;
      states.insert(states.end(), own.end() - static_cast<std::ptrdiff_t>(words_), own.end());
      successors[lane].clear();
    }
    kernel_.probe(search::Problem::kClockProbe, states.data(), going.size(), enabled.data());
    const size_t count = kernel_.expand(states.data(), going.size(), successors_.data(), causes_.data());
    for (size_t i = 0; i < count; ++i)
      successors[going[core::source_of(causes_[i])]].emplace_back(core::action_of(causes_[i]), i);
    for (size_t i = 0; i < going.size(); ++i)
      read_clocks(lanes[going[i]], &states[i * words_], &enabled[i * row_words]);
    std::erase_if(going, [&](size_t lane) { return !step(lanes[lane], guides[lane], successors[lane], most_steps); });
  }
  std::vector<Walk> walks;
  walks.reserve(lanes.size());
  for (Lane& lane : lanes) walks.push_back(std::move(lane.walk));
  return walks;
}

}  // namespace kr::simulate
