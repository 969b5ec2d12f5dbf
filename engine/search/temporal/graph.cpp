#include "search/temporal/graph.hpp"

#include <numeric>

namespace kr::temporal {
namespace {

template <class ForEachNeighbour>
void spread(NodeSet& nodes, const NodeSet& through, ForEachNeighbour for_each_neighbour) {
  std::vector<NodeId> pending;
  for (NodeId node = 0; node < nodes.size(); ++node) {
    if (nodes[node]) pending.push_back(node);
  }
  while (!pending.empty()) {
    const NodeId node = pending.back();
    pending.pop_back();
    for_each_neighbour(node, [&](NodeId next) {
      if (nodes[next] || !through[next]) return;
      nodes[next] = true;
      pending.push_back(next);
    });
  }
}

}  // namespace

void spread_forward(const Graph& graph, NodeSet& nodes, const NodeSet& through) {
  spread(nodes, through, [&](NodeId node, const auto& visit) {
    for (const Edge& edge : graph.out(node)) visit(edge.target);
  });
}

void spread_backward(const Graph& graph, NodeSet& nodes, const NodeSet& through) {
  std::vector<size_t> first(graph.size() + 1);
  for (const Edge& edge : graph.edges) ++first[edge.target];
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<NodeId> sources(graph.edges.size());
  for (NodeId node = 0; node < graph.size(); ++node) {
    for (const Edge& edge : graph.out(node)) sources[--first[edge.target]] = node;
  }
  spread(nodes, through, [&](NodeId node, const auto& visit) {
    for (size_t i = first[node]; i < first[node + 1]; ++i) visit(sources[i]);
  });
}

}  // namespace kr::temporal
