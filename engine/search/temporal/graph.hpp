// A graph held whole in memory. Unlike a search for a bad state, a search for a loop has to keep its edges.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/symmetry.hpp"

namespace kr::temporal {

using NodeId = std::uint32_t;
using NodeSet = std::vector<bool>;

constexpr NodeId kNoNode = UINT32_MAX;

struct Edge {
  NodeId target;
  std::uint16_t action;
  bool marked = false;  // The property at hand counts this step, or is false across it.
};

struct Graph {
  std::vector<std::uint32_t> enabling;  // For each node, its row in the Enablings.
  std::vector<size_t> first_edge{0};    // For each node that has been expanded, and then the end.
  std::vector<Edge> edges;

  // In a quotient: for each edge, which of the permutations gave its target its names. The first is the identity.
  std::vector<std::uint32_t> renamings;
  std::vector<search::Permutation> permutations;
  const search::Symmetry* symmetry = nullptr;

  [[nodiscard]] std::uint32_t renaming_of(const Edge& edge) const { return renamings[&edge - edges.data()]; }
  [[nodiscard]] NodeId size() const { return static_cast<NodeId>(enabling.size()); }
  [[nodiscard]] std::span<const Edge> out(NodeId node) const {
    if (size_t{node} + 1 >= first_edge.size()) return {};
    return {edges.data() + first_edge[node], edges.data() + first_edge[node + 1]};
  }
};

// Each adds to `nodes`, which stay in it, those of `through` that are joined to them by a path within `through`.
void spread_forward(const Graph& graph, NodeSet& nodes, const NodeSet& through);
void spread_backward(const Graph& graph, NodeSet& nodes, const NodeSet& through);

}  // namespace kr::temporal
