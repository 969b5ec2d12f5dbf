// Picks a short loop out of a strongly connected set of nodes.
#pragma once

#include <functional>

#include "search/temporal/fairness.hpp"

namespace kr::temporal {

using Walk = std::vector<Edge>;
using EdgeTest = std::function<bool(NodeId source, const Edge& edge)>;

// By `allowed` edges, and with a last one that `ends` it. There has to be such a walk.
Walk shortest_walk(const Graph& graph, NodeId from, const EdgeTest& allowed, const EdgeTest& ends);

// From `entry` back to it, within its part: fair, with a free state, and by way of a marked edge or a wanted node if
// those are given. It is empty if a behaviour can rest at `entry`.
Walk fair_loop(const Graph& graph, const Enablings& enablings, bool fair, const Parts& parts, NodeId entry,
               const NodeSet* wanted);

}  // namespace kr::temporal
