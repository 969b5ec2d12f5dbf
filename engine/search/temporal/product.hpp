// The state graph under the clocks that are tracked, explored by its user a node at a time. A node is a state, a zone,
// and a layer, whose meaning is the user's: whether something is awaited, or how many steps have been counted.
#pragma once

#include <functional>

#include "search/temporal/state_graph.hpp"

namespace kr::temporal {

class Product {
 public:
  struct Node {
    NodeId state;
    std::uint32_t zone;
    std::uint32_t layer;
    NodeId parent = kNoNode;
    int action = search::Timer::kNoAction;
    std::uint32_t depth = 0;
  };

  // If the tracking has a stopwatch, it runs in every layer but 0.
  Product(const StateGraph& states, const search::Tracking& tracking);

  [[nodiscard]] NodeId size() const { return static_cast<NodeId>(nodes_.size()); }
  [[nodiscard]] const Node& operator[](NodeId node) const { return nodes_[node]; }
  [[nodiscard]] bool untimed() const { return clocks_.tracked().empty() && !has_stopwatch_; }
  // The most that it can read; unbounded if that is past its ceiling.
  [[nodiscard]] Millis stopwatch(NodeId node) const;

  // These two add nothing. What `follow` returns is valid until the next call.
  Node start(NodeId initial_state, std::uint32_t layer);
  const std::vector<Node>& follow(NodeId from, const Edge& edge, std::uint32_t layer);

  // Leaves a node out if an earlier one can do all that it can. That keeps what is reachable, but not loops. Of the
  // layers above 0, only the latest is compared with.
  void add_unless_covered(const Node& node);
  NodeId add_exactly(const Node& node);

  // Explores breadth first, with the runs in which a wait is on in layer 1, until `is_last` accepts one of their nodes.
  // Returns that, or kNoNode. `waits` is told whether one was on before the state: at the start, `from_start`.
  using Waits = std::function<bool(NodeId state, bool waited)>;
  NodeId explore_waits(bool from_start, const Waits& waits, const std::function<bool(NodeId node)>& is_last);

  // The steps that first led there.
  [[nodiscard]] core::Run run_to(NodeId node) const;
  // The index in that run of the first state in a layer above 0.
  [[nodiscard]] size_t first_above_ground(NodeId node) const;

 private:
  void push(const Node& node, NodeId next_alike);

  const StateGraph& states_;
  bool has_stopwatch_;
  search::Clocks clocks_;
  search::Timer timer_;
  std::deque<Node> nodes_;
  std::deque<NodeId> next_alike_;    // Links the nodes of one state and layer that nothing covers.
  std::vector<NodeId> first_alike_;  // For each state, in layer 0 and above it.
  search::RowSet exact_keys_{2};
  std::vector<NodeId> exact_nodes_;
  std::vector<Node> followed_;
};

}  // namespace kr::temporal
