// Sets of nodes, and the two searches that every temporal question comes down to.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "plain/graph.hpp"

namespace plain {

using Region = std::vector<bool>;                // By node.
using StepSet = std::vector<std::vector<bool>>;  // By node, then by position among its steps.

bool any(const std::vector<bool>& flags);
Region complement(Region region);
Region both(Region left, const Region& right);

// In steps, by node.
using Distances = std::vector<std::size_t>;
constexpr std::size_t kOutOfReach = std::numeric_limits<std::size_t>::max();

// How far each node is, going on from the distances given without ever being outside the region.
Distances spread(const Graph& graph, const Region& region, Distances distances);

enum class Ticks { Followed, Ignored };

// A number for each node. Two share one if each can reach the other inside the region.
std::vector<std::size_t> components(const Graph& graph, const Region& region, Ticks ticks);

}  // namespace plain
