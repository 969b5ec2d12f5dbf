#include "runs/conform/relevance.hpp"

#include <set>

namespace kr::conform {

Relevance::Relevance(const Problem& problem, const core::Layout& layout)
    : problem_(problem),
      layout_(layout),
      reads_(problem.model.actions.size()),
      writers_(problem.model.slots.size()),
      is_followed_(problem.model.slots.size()) {
  const core::Model& model = problem.model;
  for (int index = 0; index < std::ssize(model.actions); ++index) {
    const core::Action& action = model.actions[index];
    if (action.fires == core::kFalse) continue;
    for (const core::Update& update : action.updates) writers_[update.slot].push_back(index);
    reads_[index] = slots_read(model, action);
  }
  for (const int slot : problem.followed_slots()) is_followed_[slot] = true;
}

const std::vector<core::Word>& Relevance::mask(const Stage& stage) {
  constexpr int kReach = 2;
  const auto [entry, is_new] = masks_.emplace(stage.cells(), layout_.words);
  if (!is_new) return entry->second;

  std::vector<int> newest = problem_.slots_of(stage);
  std::set<int> near(newest.begin(), newest.end());
  for (int round = 0; round < kReach; ++round) {
    std::set<int> actions;
    for (const int slot : newest) actions.insert(writers_[slot].begin(), writers_[slot].end());
    newest.clear();
    for (const int action : actions) {
      // Other objects stay as they are, so whatever would change them is of no help.
      for (const int slot : reads_[action]) {
        if (near.insert(slot).second && !is_followed_[slot]) newest.push_back(slot);
      }
    }
  }
  for (const int slot : near) {
    const core::Field& field = layout_.fields[slot];
    entry->second[field.word] |= field.mask << field.shift;
  }
  return entry->second;
}

}  // namespace kr::conform
