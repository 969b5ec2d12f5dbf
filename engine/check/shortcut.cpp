#include "check/shortcut.hpp"

#include "core/partial_order.hpp"

namespace kr::check {

std::unique_ptr<Shortcut> Shortcut::for_problem(const search::Problem& whole, const search::Options& options,
                                                Budget& budget) {
  if (whole.probes[search::Problem::kStallProbe][0] != core::kFalse) return {};
  core::Model reduced = whole.model;
  if (!core::reduce_orders(reduced, whole.goals, budget)) return {};
  return std::make_unique<Shortcut>(std::move(reduced), whole.goals, options, budget);
}

Shortcut::Shortcut(core::Model reduced, std::vector<core::Goal> goals, const search::Options& options, Budget& budget)
    : problem_(std::move(reduced), std::move(goals)),
      backends_(problem_, options.backend, budget),
      space_(problem_, backends_, {std::vector<bool>(problem_.model.actions.size())}, options, budget) {}

std::optional<std::vector<size_t>> Shortcut::rule_out(std::vector<size_t> goals,
                                                      const std::function<bool(size_t)>& spoils) {
  do {
    for (const size_t goal : space_.goals_met(goals)) {
      if (spoils(goal)) return {};
      std::erase(goals, goal);
    }
  } while (space_.advance());
  space_.release_table();
  return goals;
}

}  // namespace kr::check
