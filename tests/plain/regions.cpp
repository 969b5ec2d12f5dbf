#include "plain/regions.hpp"

#include <algorithm>
#include <utility>

namespace plain {
namespace {

using Links = std::vector<std::vector<std::size_t>>;

// Appends the unseen nodes that the root leads to, as a depth-first search finishes with them.
void finish_from(std::size_t root, const Links& links, Region& seen, std::vector<std::size_t>& finished) {
  if (seen[root]) return;
  seen[root] = true;
  std::vector<std::pair<std::size_t, std::size_t>> stack{{root, 0}};
  while (!stack.empty()) {
    auto& [id, followed] = stack.back();
    if (followed == links[id].size()) {
      finished.push_back(id);
      stack.pop_back();
    } else if (const std::size_t next = links[id][followed++]; !seen[next]) {
      seen[next] = true;
      stack.emplace_back(next, 0);
    }
  }
}

}  // namespace

bool any(const std::vector<bool>& flags) { return std::find(flags.begin(), flags.end(), true) != flags.end(); }

Region complement(Region region) {
  region.flip();
  return region;
}

Region both(Region left, const Region& right) {
  for (std::size_t id = 0; id < left.size(); ++id) left[id] = left[id] && right[id];
  return left;
}

Distances spread(const Graph& graph, const Region& region, Distances distances) {
  for (std::size_t id = 0; id < distances.size(); ++id) {
    if (!region[id]) distances[id] = kOutOfReach;
  }
  bool changed = true;
  const auto offer = [&](std::size_t id, std::size_t distance) {
    if (!region[id] || distance >= distances[id]) return;
    distances[id] = distance;
    changed = true;
  };
  while (std::exchange(changed, false)) {
    for (std::size_t id = 0; id < distances.size(); ++id) {
      if (distances[id] == kOutOfReach) continue;
      const Node& node = graph.nodes[id];
      for (const Edge& step : node.steps) offer(step.target, distances[id] + 1);
      if (node.tick) offer(*node.tick, distances[id]);
    }
  }
  return distances;
}

// Kosaraju's algorithm.
std::vector<std::size_t> components(const Graph& graph, const Region& region, Ticks ticks) {
  const std::size_t size = graph.nodes.size();
  Links forward(size);
  Links backward(size);
  const auto link = [&](std::size_t from, std::size_t to) {
    if (!region[from] || !region[to]) return;
    forward[from].push_back(to);
    backward[to].push_back(from);
  };
  for (std::size_t id = 0; id < size; ++id) {
    const Node& node = graph.nodes[id];
    for (const Edge& step : node.steps) link(id, step.target);
    if (node.tick && ticks == Ticks::Followed) link(id, *node.tick);
  }

  Region seen(size);
  std::vector<std::size_t> order;
  for (std::size_t id = 0; id < size; ++id) finish_from(id, forward, seen, order);
  std::reverse(order.begin(), order.end());

  seen.assign(size, false);
  std::vector<std::size_t> numbers(size);
  for (const std::size_t root : order) {
    std::vector<std::size_t> members;
    finish_from(root, backward, seen, members);
    for (const std::size_t id : members) numbers[id] = root;
  }
  return numbers;
}

}  // namespace plain
