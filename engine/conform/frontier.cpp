#include "conform/frontier.hpp"

#include <algorithm>
#include <string_view>

namespace kr::conform {

size_t Frontier::Key::operator()(Id id) const {
  const std::span<const core::Word> state = owner->state(id);
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(state.data()), state.size_bytes()}) +
         (*owner)[id].position;
}

bool Frontier::Key::operator()(Id a, Id b) const {
  return (*owner)[a].position == (*owner)[b].position && std::ranges::equal(owner->state(a), owner->state(b));
}

void Frontier::add(const core::Word* state, const Node& node) {
  // An observation is worth this much in hidden steps. So a run that gets stuck is given up, little by little, for
  // other ways through the observations before it.
  constexpr std::int64_t kWorth = 12;
  const auto id = static_cast<Id>(nodes_.size());
  states_.insert(states_.end(), state, state + words_);
  nodes_.push_back(node);
  if (seen_.insert(id).second) {
    const std::int64_t position = node.position;
    waiting_[{node.cost - kWorth * position, -position}].push_back(id);
  } else {
    states_.resize(id * words_);
    nodes_.pop_back();
  }
}

std::vector<Frontier::Id> Frontier::take(size_t most) {
  if (waiting_.empty()) return {};
  std::deque<Id>& best = waiting_.begin()->second;
  const auto end = best.begin() + static_cast<std::ptrdiff_t>(std::min(most, best.size()));
  std::vector<Id> taken(best.begin(), end);
  best.erase(best.begin(), end);
  if (best.empty()) waiting_.erase(waiting_.begin());
  return taken;
}

core::Run Frontier::run_to(Id id) const {
  core::Run run;
  for (; nodes_[id].action != kStart; id = nodes_[id].parent) run.actions.push_back(nodes_[id].action);
  run.initial = static_cast<int>(nodes_[id].parent);
  std::erase(run.actions, kNoStep);
  std::ranges::reverse(run.actions);
  return run;
}

}  // namespace kr::conform
