#include "search/temporal/components.hpp"

#include <algorithm>

namespace kr::temporal {

std::vector<NodeId> members(const NodeSet& set) {
  std::vector<NodeId> nodes;
  for (NodeId node = 0; node < set.size(); ++node) {
    if (set[node]) nodes.push_back(node);
  }
  return nodes;
}

// A finished component gets a group of its own, so a node that has been met and is still in the old one is on the
// stack.
void Components::split(std::span<const NodeId> nodes, const Visitor& visit) {
  struct Call {
    NodeId node;
    NodeId lowest;
    std::span<const Edge> rest;
  };
  std::vector<Call> calls;
  std::vector<NodeId> stack;
  const auto enter = [&](NodeId node) {
    budget_.check();
    stack.push_back(node);
    order_[node] = static_cast<NodeId>(stack.size());
    calls.push_back({node, order_[node], graph_.out(node)});
  };
  const auto leave = [&](NodeId node, NodeId lowest) {
    calls.pop_back();
    if (lowest < order_[node]) {
      calls.back().lowest = std::min(calls.back().lowest, lowest);
      return;
    }
    const std::span<const NodeId> component = std::span(stack).subspan(lowest - 1);
    ++last_group_;
    for (const NodeId member : component) groups_[member] = last_group_;
    visit(component);
    stack.resize(lowest - 1);
  };

  ++last_group_;
  for (const NodeId node : nodes) {
    groups_[node] = last_group_;
    order_[node] = 0;
  }
  for (const NodeId root : nodes) {
    if (order_[root] == 0) enter(root);
    while (!calls.empty()) {
      Call& call = calls.back();
      if (call.rest.empty()) {
        leave(call.node, call.lowest);
        continue;
      }
      const Edge& edge = call.rest.front();
      call.rest = call.rest.subspan(1);
      if (!inside(call.node, edge)) continue;
      if (order_[edge.target] == 0) {
        enter(edge.target);
      } else {
        call.lowest = std::min(call.lowest, order_[edge.target]);
      }
    }
  }
}

}  // namespace kr::temporal
