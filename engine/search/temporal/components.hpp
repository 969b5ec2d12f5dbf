// Strongly connected components, by Tarjan's algorithm, without recursion.
#pragma once

#include <functional>

#include "base/budget.hpp"
#include "search/temporal/graph.hpp"

namespace kr::temporal {

class Components {
 public:
  using Visitor = std::function<void(std::span<const NodeId> component)>;

  // If `usable` is given, it says for each edge whether it counts.
  Components(const Graph& graph, Budget& budget, const std::vector<bool>* usable = nullptr)
      : graph_(graph), budget_(budget), usable_(usable), groups_(graph.size()), order_(graph.size()) {}

  // Visits the components of the graph on `nodes` alone.
  void split(std::span<const NodeId> nodes, const Visitor& visit);

  // Whether an edge lies within the component that its source was last visited in.
  [[nodiscard]] bool inside(NodeId source, const Edge& edge) const {
    return groups_[source] == groups_[edge.target] && (usable_ == nullptr || (*usable_)[&edge - graph_.edges.data()]);
  }

 private:
  const Graph& graph_;
  Budget& budget_;
  const std::vector<bool>* usable_;
  std::vector<std::uint64_t> groups_;
  std::uint64_t last_group_ = 0;
  std::vector<NodeId> order_;  // From 1: a node's place on the stack.
};

std::vector<NodeId> members(const NodeSet& set);

}  // namespace kr::temporal
