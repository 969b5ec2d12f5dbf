#include "runs/simulate/shrink.hpp"

#include <map>

namespace kr::simulate {
namespace {

constexpr size_t kMostCutsOfAKind = 1024;
constexpr size_t kLongestForPairs = 40;

// Which steps to leave out.
using Cut = std::function<bool(size_t step)>;

enum class Pace { AsBefore, Early, Late };

// A step that can no longer be taken is passed over, so cutting one cuts all that followed from it.
Guide by_script(const Specimen& from, Cut cut, Pace pace) {
  const auto choose = [&from, cut = std::move(cut), pace, next = size_t{0}](
                          std::span<const Offer> offers, const Moment& now) mutable -> std::optional<Choice> {
    const Walk& walk = from.walk;
    while (next < from.sighting.steps) {
      const size_t step = next++;
      const auto offer = std::ranges::lower_bound(offers, walk.actions[step], {}, &Offer::action);
      if (offer == offers.end() || offer->action != walk.actions[step] || cut(step)) continue;
      Millis time = now.entered;
      if (pace == Pace::AsBefore) time += walk.moments[step + 1].entered - walk.moments[step].entered;
      if (pace == Pace::Late && now.due < kUnbounded) time = now.due;
      return Choice{static_cast<size_t>(offer - offers.begin()), time};
    }
    return {};
  };
  return {from.walk.initial, choose};
}

Cut between(size_t first, size_t end) {
  return [=](size_t step) { return first <= step && step < end; };
}

// The boldest first: detours that come back to the same state, whole actors, and ever smaller pieces.
std::vector<Cut> cuts_of(const search::Problem& problem, const Specimen& specimen) {
  const Walk& walk = specimen.walk;
  const size_t steps = specimen.sighting.steps;
  const size_t words = problem.layout.words;
  std::vector<Cut> cuts;
  std::map<std::vector<Word>, std::pair<size_t, size_t>> visits;
  for (size_t at = 0; at <= steps; ++at) {
    const Word* state = &walk.states[at * words];
    visits.try_emplace({state, state + words}, at, at).first->second.second = at;
  }
  for (const auto& [state, visit] : visits) {
    if (visit.first < visit.second && cuts.size() < kMostCutsOfAKind)
      cuts.push_back(between(visit.first, visit.second));
  }
  std::map<std::string_view, Cut> by_actor;
  for (size_t step = 0; step < steps; ++step) {
    const std::string& actor = problem.model.actions[walk.actions[step]].actor;
    by_actor[actor] = [&](size_t other) { return problem.model.actions[walk.actions[other]].actor == actor; };
  }
  for (const auto& [actor, cut] : by_actor) cuts.push_back(cut);
  for (size_t size = std::max<size_t>(steps / 2, 1); size > 0 && steps / size <= kMostCutsOfAKind; size /= 2) {
    for (size_t first = 0; first < steps; first += size) cuts.push_back(between(first, first + size));
  }
  for (size_t first = 0; first < steps && steps <= kLongestForPairs; ++first) {
    for (size_t second = first + 1; second < steps; ++second)
      cuts.emplace_back([=](size_t step) { return step == first || step == second; });
  }
  return cuts;
}

// The best of the first batch that has any.
std::optional<Specimen> shorter(const search::Problem& problem, Strider& strider, const Spotter& spot,
                                const Specimen& specimen) {
  std::vector<Guide> guides;
  for (const Cut& cut : cuts_of(problem, specimen)) {
    guides.push_back(by_script(specimen, cut, Pace::AsBefore));
    if (problem.timed.empty()) continue;
    for (const Pace pace : {Pace::Early, Pace::Late}) guides.push_back(by_script(specimen, cut, pace));
  }
  std::optional<Specimen> best;
  for (size_t first = 0; first < guides.size() && !best; first += core::kBatch) {
    const std::span batch = std::span(guides).subspan(first, std::min(core::kBatch, guides.size() - first));
    for (Walk& walk : strider.walk(batch, specimen.sighting.steps)) {
      const std::optional<Sighting> sighting = spot(walk);
      if (sighting && sighting->length() < (best ? *best : specimen).sighting.length())
        best = {std::move(walk), *sighting};
    }
  }
  return best;
}

}  // namespace

core::Run Specimen::run() const {
  core::Run run{.initial = walk.initial, .actions = walk.actions, .loop_start = sighting.loop_start};
  run.actions.resize(sighting.steps);
  if (sighting.then) run.actions.push_back(*sighting.then);
  return run;
}

std::vector<Specimen> shrink(const search::Problem& problem, Strider& strider, const Spotter& spot, Specimen found) {
  std::vector<Specimen> line{std::move(found)};
  try {
    while (auto next = shorter(problem, strider, spot, line.back())) line.push_back(std::move(*next));
  } catch (const Stopped&) {
    return line;
  }
  return line;
}

}  // namespace kr::simulate
