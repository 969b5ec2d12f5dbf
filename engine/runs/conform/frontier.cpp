#include "runs/conform/frontier.hpp"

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
  const auto next = static_cast<Id>(nodes_.size());
  states_.insert(states_.end(), state, state + words_);
  nodes_.push_back(node);
  const Id id = *seen_.insert(next).first;
  if (id != next) {
    states_.resize(next * words_);
    nodes_.pop_back();
    if (node.cost >= nodes_[id].cost) return;
    nodes_[id] = node;
  }
  taken_.resize(nodes_.size());
  const std::int64_t position = node.position;
  if (!taken_[id]) waiting_[{node.cost - kWorth * position, -position}].push_back(id);
}

std::vector<Frontier::Id> Frontier::take(size_t most) {
  std::vector<Id> batch;
  while (batch.empty() && !waiting_.empty()) {
    std::deque<Id>& best = waiting_.begin()->second;
    for (; !best.empty() && batch.size() < most; best.pop_front()) {
      if (!taken_[best.front()]) batch.push_back(best.front());
      taken_[best.front()] = true;
    }
    if (best.empty()) waiting_.erase(waiting_.begin());
  }
  return batch;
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
