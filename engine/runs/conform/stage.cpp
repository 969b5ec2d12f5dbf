#include "runs/conform/stage.hpp"

namespace kr::conform {

bool Stage::allows(size_t cell, core::Int value) const {
  const auto is_it = [&](const Change& change) { return change.cell == cell && change.value == value; };
  return std::ranges::any_of(changes, is_it) || std::ranges::any_of(side_effects, is_it);
}

bool Stage::changes_are_made(Cells cells) const {
  return std::ranges::all_of(changes, [&](const Change& change) { return cells[change.cell] == change.value; });
}

bool Stage::conditions_hold(Cells cells) const {
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    const auto& [name, least, among] = *condition.wanted;
    const core::Int value = cells[condition.cell];
    return value >= least && (among.empty() || std::ranges::count(among, value) > 0);
  });
}

std::vector<size_t> Stage::cells() const {
  std::vector<size_t> all;
  all.reserve(changes.size() + conditions.size());
  for (const Change& change : changes) all.push_back(change.cell);
  for (const Condition& condition : conditions) all.push_back(condition.cell);
  return all;
}

}  // namespace kr::conform
