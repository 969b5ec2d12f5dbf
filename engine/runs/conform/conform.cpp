#include "runs/conform/conform.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "runs/conform/refute.hpp"
#include "runs/conform/search.hpp"

namespace kr::conform {
namespace {

// The search ran on a reduced model, in batches. This takes the same steps in the whole one, a state at a time.
core::Run replayed(const core::Model& model, core::Run run) {
  if (!core::replay(model, run)) throw InternalError("a run that follows the history does not replay");
  return run;
}

std::string sentences(const core::Model& model, const std::vector<core::Remark>& remarks, const core::State& state) {
  const core::Evaluator value_of = core::evaluator(model.pool, state);
  std::vector<std::string> parts;
  for (const core::Remark& remark : remarks) {
    if (value_of(remark.when) != 0) parts.push_back(format_sentence(model, remark.sentence, value_of));
  }
  return join(parts, "; ");
}

// Checks the run against the observations once more.
std::vector<size_t> left_to_outside(const Problem& problem, const core::Run& run) {
  const auto cells_in = [&](const core::State& state) {
    const core::Evaluator value_of = core::evaluator(problem.model.pool, state);
    std::vector<core::Int> cells(problem.values.size());
    std::ranges::transform(problem.values, cells.begin(), std::cref(value_of));
    return cells;
  };
  std::vector<size_t> found;
  std::vector<core::Int> before = cells_in(run.states.front());
  size_t position = problem.advance(0, before, true);
  for (size_t index = 0; index < run.actions.size() && position < problem.stages.size(); ++index) {
    std::vector<core::Int> after = cells_in(run.states[index + 1]);
    if (problem.judge(position, run.actions[index], before, after) == Problem::Step::Wrong) break;
    if (problem.is_outside(run.actions[index]) && (found.empty() || found.back() != position))
      found.push_back(position);
    position = problem.advance(position, after, true);
    before = std::move(after);
  }
  if (position != problem.stages.size()) throw InternalError("the run that was found strays from the history");
  return found;
}

std::vector<std::string> describe(const core::Model& model, std::vector<Search::Detour> detours) {
  std::ranges::stable_sort(detours, std::greater(), &Search::Detour::same_object);
  std::vector<std::string> lines;
  for (Search::Detour& detour : detours) {
    const core::Run run = replayed(model, std::move(detour.run));
    const core::Action& action = model.actions[run.actions.back()];
    const std::string said = sentences(model, action.says, run.before_last());
    const std::string line = fmt::format("{}: {}", action.actor, said.empty() ? action.name : said);
    if (std::ranges::count(lines, line) == 0) lines.push_back(line);
  }
  return lines;
}

std::string why_cut(const Problem& problem, const core::Model& model, const core::State& state) {
  const core::Evaluator value_of = core::evaluator(model.pool, state);
  for (size_t index = 0; index < model.actions.size(); ++index) {
    const core::Action& action = model.actions[index];
    if (problem.model.actions[index].fires == core::kFalse || value_of(action.guard) == 0) continue;
    if (const std::string error = sentences(model, action.errors, state); !error.empty())
      refuse("model-error", fmt::format("on the way through the history, {} goes wrong: {}", action.id, error),
             action.span);
    if (const std::string limit = sentences(model, action.limits, state); !limit.empty())
      return "a scope limit was reached: " + limit;
  }
  throw InternalError("a step that was cut has no limit or error");
}

// The search itself has to list all that can go on unseen before it refuses anything, so each stall tries a shortcut.
void decide(const core::Model& model, const Problem& problem, Search& search, Budget& budget, Result& result) {
  constexpr std::uint64_t kFirstPatience = 20'000;
  std::uint64_t patience = kFirstPatience;
  Search::End end = Search::End::Stalled;
  while ((end = search.go_on(patience)) == Search::End::Stalled) {
    patience *= 2;
    const Refutation refutation = refute(problem, search.furthest(), patience, budget);
    result.states += refutation.states;
    if (!refutation.holds) continue;
    result.outcome = Result::Outcome::Refused;
    return;
  }
  if (end == Search::End::Found) {
    const core::Run run = replayed(model, search.run());
    result.outcome = Result::Outcome::Explained;
    result.steps = run.actions.size();
    result.from_outside = left_to_outside(problem, run);
  } else if (const std::optional<core::Run> cut = search.cut()) {
    result.why_open = why_cut(problem, model, replayed(model, *cut).last());
  } else {
    result.outcome = Result::Outcome::Refused;
  }
}

}  // namespace

Result explain(const core::Model& model, const Observations& observations, Budget& budget) {
  Result result;
  std::optional<Problem> problem;
  std::optional<Search> search;
  try {
    problem.emplace(model, observations, budget);
    decide(model, *problem, search.emplace(*problem, budget), budget, result);
  } catch (const Stopped& stopped) {
    result.why_open = stopped.what();
  }
  if (!search) return result;
  budget.carry(search->states());
  result.states += search->states();
  // A search that is stopped may be just past the last observation.
  result.explained = search->furthest();
  if (result.outcome == Result::Outcome::Inconclusive)
    result.explained = std::min(result.explained, problem->stages.size() - 1);
  result.alternatives = describe(model, search->detours());
  return result;
}

}  // namespace kr::conform
