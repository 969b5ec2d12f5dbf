#include "search/temporal/product.hpp"

namespace kr::temporal {

Product::Product(const StateGraph& states, const search::Tracking& tracking)
    : states_(states),
      has_stopwatch_(tracking.stopwatch.after >= 0 || tracking.stopwatch.within >= 0),
      clocks_(states.problem(), tracking),
      timer_(states.problem(), clocks_),
      first_alike_(2 * size_t{states.size()}, kNoNode) {}

Millis Product::stopwatch(NodeId node) const {
  const Millis most = clocks_.zone(nodes_[node].zone).reading(clocks_.stopwatch().action).hi;
  return most > clocks_.ceilings().back().after ? kUnbounded : most;
}

Product::Node Product::start(NodeId initial_state, std::uint32_t layer) {
  const std::vector<Word>& zones =
      timer_.step(0, search::Timer::kNoAction, nullptr, states_.state(initial_state),
                  states_.enablings().enabled(states_.enabling[initial_state]), has_stopwatch_ && layer > 0);
  return {initial_state, static_cast<std::uint32_t>(zones.at(0)), layer};
}

const std::vector<Product::Node>& Product::follow(NodeId from, const Edge& edge, std::uint32_t layer) {
  const Node& source = nodes_[from];
  Node next{edge.target, 0, layer, from, edge.action, source.depth + 1};
  if (untimed()) return followed_ = {next};
  followed_.clear();
  for (const Word zone :
       timer_.step(source.zone, edge.action, states_.state(source.state), states_.state(edge.target),
                   states_.enablings().enabled(states_.enabling[edge.target]), has_stopwatch_ && layer > 0)) {
    next.zone = static_cast<std::uint32_t>(zone);
    followed_.push_back(next);
  }
  return followed_;
}

void Product::push(const Node& node, NodeId next_alike) {
  constexpr size_t kReportEvery = 1 << 12;
  if (nodes_.size() == kNoNode) throw std::bad_alloc();
  nodes_.push_back(node);
  next_alike_.push_back(next_alike);
  if (nodes_.size() % kReportEvery != 0) return;
  states_.budget().count(nodes_.size(), static_cast<int>(node.depth));
  states_.budget().reserve(exact_nodes_.size() * 128);
}

void Product::add_unless_covered(const Node& node) {
  NodeId& first = first_alike_[2 * size_t{node.state} + (node.layer > 0 ? 1 : 0)];
  if (first != kNoNode && nodes_[first].layer != node.layer) first = kNoNode;
  const search::Zone& zone = clocks_.zone(node.zone);
  for (NodeId* link = &first; *link != kNoNode;) {
    const std::uint32_t other = nodes_[*link].zone;
    if (other == node.zone || clocks_.zone(other).includes(zone)) return;
    if (zone.includes(clocks_.zone(other))) {
      *link = next_alike_[*link];
    } else {
      link = &next_alike_[*link];
    }
  }
  push(node, std::exchange(first, size()));
}

NodeId Product::add_exactly(const Node& node) {
  const std::array<Word, 2> key{Word{node.state} << 32 | node.zone, node.layer};
  const size_t index = exact_keys_.insert(key.data());
  if (index == exact_nodes_.size()) {
    exact_nodes_.push_back(size());
    push(node, kNoNode);
  }
  return exact_nodes_[index];
}

NodeId Product::explore_waits(bool from_start, const Waits& waits, const std::function<bool(NodeId node)>& is_last) {
  for (NodeId state = 0; state < states_.initial().size(); ++state)
    add_unless_covered(start(state, waits(state, from_start) ? 1 : 0));
  for (NodeId node = 0; node < size(); ++node) {
    const bool waited = nodes_[node].layer == 1;
    if (waited && is_last(node)) return node;
    for (const Edge& edge : states_.out(nodes_[node].state)) {
      for (const Node& next : follow(node, edge, waits(edge.target, waited) ? 1 : 0)) add_unless_covered(next);
    }
  }
  return kNoNode;
}

core::Run Product::run_to(NodeId node) const {
  core::Run run;
  for (; nodes_[node].parent != kNoNode; node = nodes_[node].parent) run.actions.push_back(nodes_[node].action);
  std::ranges::reverse(run.actions);
  run.initial = states_.initial()[nodes_[node].state];
  return run;
}

size_t Product::first_above_ground(NodeId node) const {
  while (nodes_[node].parent != kNoNode && nodes_[nodes_[node].parent].layer > 0) node = nodes_[node].parent;
  return nodes_[node].depth;
}

}  // namespace kr::temporal
