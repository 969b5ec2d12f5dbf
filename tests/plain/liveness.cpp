#include "plain/liveness.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace plain {
namespace {

// A strongly connected part of a region, and the moves that stay inside it.
struct Loop {
  std::vector<std::size_t> nodes;
  std::set<std::size_t> taken;
  bool ticks = false;
};

std::vector<Loop> loops_in(const Graph& graph, const Region& region) {
  const std::vector<std::size_t> component = components(graph, region, Ticks::Followed);
  std::map<std::size_t, Loop> parts;
  for (std::size_t id = 0; id < graph.nodes.size(); ++id) {
    if (!region[id]) continue;
    const Node& node = graph.nodes[id];
    Loop& part = parts[component[id]];
    part.nodes.push_back(id);
    for (const Edge& step : node.steps) {
      if (component[step.target] == component[id]) part.taken.insert(step.instance);
    }
    if (node.tick && component[*node.tick] == component[id]) part.ticks = true;
  }
  std::vector<Loop> loops;
  for (auto& [number, part] : parts) {
    if (part.ticks || !part.taken.empty()) loops.push_back(std::move(part));
  }
  return loops;
}

// The instances with this fairness that the node enables and the loop never takes.
std::vector<std::size_t> neglected(const Graph& graph, const Loop& loop, std::size_t id, Fairness fairness) {
  std::vector<std::size_t> instances = graph.nodes[id].enabled;
  std::erase_if(instances,
                [&](std::size_t i) { return graph.labels[i].fairness != fairness || loop.taken.contains(i); });
  return instances;
}

bool is_weakly_fair(const Graph& graph, const Loop& loop) {
  std::map<std::size_t, std::size_t> times_enabled;
  for (const std::size_t id : loop.nodes) {
    for (const std::size_t instance : neglected(graph, loop, id, Fairness::Weak)) {
      if (++times_enabled[instance] == loop.nodes.size()) return false;
    }
  }
  return true;
}

// A loop that cannot take a strongly fair instance must avoid the nodes that enable it. One that is not weakly fair has
// no part that is.
std::vector<Loop> fair_loops_in(const Graph& graph, Region region) {
  for (;;) {
    std::vector<Loop> loops = loops_in(graph, region);
    const Region before = region;
    for (const Loop& loop : loops) {
      for (const std::size_t id : loop.nodes) region[id] = neglected(graph, loop, id, Fairness::Strong).empty();
    }
    if (region != before) continue;
    std::erase_if(loops, [&](const Loop& loop) { return !is_weakly_fair(graph, loop); });
    return loops;
  }
}

bool visits(const Loop& loop, const Region& region) {
  return std::any_of(loop.nodes.begin(), loop.nodes.end(), [&](std::size_t id) { return region[id]; });
}

bool falsifies(const Graph& graph, const Loop& loop, const Case& one) {
  if (one.steps.empty()) return visits(loop, complement(one.condition));
  for (const std::size_t id : loop.nodes) {
    const std::vector<Edge>& steps = graph.nodes[id].steps;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (!one.steps[id][i] && std::binary_search(loop.nodes.begin(), loop.nodes.end(), steps[i].target)) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Violation> violations(const Graph& graph, Claim claim, const Case& one) {
  const std::size_t size = graph.nodes.size();
  const Region unmet = claim == Claim::EventuallyAlways ? Region(size, true) : complement(one.condition);
  // `eventually` is triggered at the start and nowhere else.
  Region trigger = one.trigger;
  if (claim == Claim::Eventually) std::fill(trigger.begin() + 1, trigger.end(), false);
  Distances to_trigger(size, kOutOfReach);
  for (std::size_t id = 0; id < size; ++id) {
    if (trigger[id]) to_trigger[id] = graph.nodes[id].distance;
  }
  const Distances while_pending = spread(graph, unmet, to_trigger);

  std::vector<Violation> found;
  for (const Loop& loop : fair_loops_in(graph, both(unmet, one.assumed))) {
    if (claim == Claim::EventuallyAlways && !falsifies(graph, loop, one)) continue;
    // If the loop has a trigger of its own, it does not matter how the run got there.
    const bool any_stem = claim != Claim::Eventually && visits(loop, trigger);
    std::size_t stem = kOutOfReach;
    for (const std::size_t id : loop.nodes)
      stem = std::min(stem, any_stem ? graph.nodes[id].distance : while_pending[id]);
    if (stem != kOutOfReach) found.push_back({loop.nodes, !loop.taken.empty(), loop.ticks, stem});
  }
  return found;
}

}  // namespace plain
