#include "driver/scores.hpp"

#include <algorithm>

#include "kube/objects/relations.hpp"

namespace kr::driver {
namespace {

using check::Verdict;

constexpr const char* kScores = "scheduler_scores";

bool picks_a_node_in_each_round(const trace::Timeline& run) {
  return run.loop_start &&
         std::any_of(run.steps.begin() + static_cast<std::ptrdiff_t>(*run.loop_start), run.steps.end(),
                     [](const trace::Step& step) { return step.id.starts_with("scheduler.schedule["); });
}

const char* remark_on(const trace::Timeline& run, const check::PropertyResult& scored) {
  const auto is_the_same = [&](const Origin& object) {
    return run.objects.empty() || is_same_name(object, run.objects[0]);
  };
  if (std::ranges::any_of(scored.timelines,
                          [&](const auto& other) { return other.objects.empty() || is_the_same(other.objects[0]); }))
    return " It also fails if the scheduler goes by its real scores (--set scheduler_scores=true).";
  if (scored.verdict == Verdict::Inconclusive || std::ranges::any_of(scored.undecided, is_the_same)) {
    return " This may need the scheduler to choose badly in every round: with its real scores (--set "
           "scheduler_scores=true), no such loop was found or ruled out.";
  }
  return " This needs the scheduler to choose badly in every round: with its real scores (--set "
         "scheduler_scores=true), "
         "there is no such loop.";
}

}  // namespace

void try_loops_with_scores(check::Result& result, const kube::Subject& subject, Checker& checker,
                           Budget::Limits limits) {
  constexpr std::uint64_t kLeastStates = 50'000;
  if (!subject.reload || !has_controller_over_all(*subject.cluster) || subject.cluster->descheduler ||
      subject.settings.contains(kScores))
    return;
  std::vector<std::string> names;
  for (const check::PropertyResult& property : result.properties) {
    if (property.verdict == Verdict::Violated && std::ranges::any_of(property.timelines, picks_a_node_in_each_round))
      names.push_back(property.name);
  }
  if (names.empty()) return;
  kube::Subject scoring = subject.reload({.settings = {{kScores, {"true"}}}});
  scoring.properties = names;
  limits.states = std::min(limits.states.value_or(UINT64_MAX), std::max(kLeastStates, 2 * result.stats.states));
  Budget budget(limits);
  const check::Result scored = checker.check(scoring, budget);
  for (check::PropertyResult& property : result.properties) {
    const auto again = std::ranges::find(scored.properties, property.name, &check::PropertyResult::name);
    if (std::ranges::count(names, property.name) == 0) continue;
    for (trace::Timeline& run : property.timelines) {
      if (picks_a_node_in_each_round(run))
        run.outcome += remark_on(run, again == scored.properties.end() ? check::PropertyResult{} : *again);
    }
  }
}

}  // namespace kr::driver
