#include "plain/worst_case.hpp"

#include <algorithm>
#include <utility>

namespace plain {
namespace {

Region reached_from(const Graph& graph, const Region& start, const Region& region) {
  Distances distances;
  for (const bool starts_here : start) distances.push_back(starts_here ? 0 : kOutOfReach);
  Region reached;
  for (const std::size_t distance : spread(graph, region, distances)) reached.push_back(distance != kOutOfReach);
  return reached;
}

Region one_tick_later(const Graph& graph, const Region& region) {
  Region later(region.size());
  for (std::size_t id = 0; id < region.size(); ++id) {
    const Node& node = graph.nodes[id];
    if (region[id] && node.tick) later[*node.tick] = true;
  }
  return later;
}

bool repeats_in_no_time(const Graph& graph, const StepSet& counted) {
  const std::vector<std::size_t> component = components(graph, Region(graph.nodes.size(), true), Ticks::Ignored);
  for (std::size_t id = 0; id < graph.nodes.size(); ++id) {
    const std::vector<Edge>& steps = graph.nodes[id].steps;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (counted[id][i] && component[steps[i].target] == component[id]) return true;
    }
  }
  return false;
}

// Given for each node the most counted steps on a path that ends there, lets the paths go on without a tick.
void take_steps(const Graph& graph, const StepSet& counted, std::vector<Number>& most) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t id = 0; id < graph.nodes.size(); ++id) {
      const std::vector<Edge>& steps = graph.nodes[id].steps;
      for (std::size_t i = 0; i < steps.size(); ++i) {
        const Number count = most[id] + (counted[id][i] ? 1 : 0);
        if (count <= most[steps[i].target]) continue;
        most[steps[i].target] = count;
        changed = true;
      }
    }
  }
}

}  // namespace

Number longest_delay(const Graph& graph, const Region& trigger, const Region& goal) {
  const Region unmet = complement(goal);
  // Where a run can be that has waited for at least `ticks`. It can only shrink.
  Region waiting = reached_from(graph, trigger, unmet);
  for (Number ticks = 0;; ++ticks) {
    Region longer = reached_from(graph, one_tick_later(graph, waiting), unmet);
    if (!any(longer)) return ticks;
    if (longer == waiting) return kForever;
    waiting = std::move(longer);
  }
}

Number most_steps(const Graph& graph, const StepSet& counted, Number window) {
  if (repeats_in_no_time(graph, counted)) return kForever;
  std::vector<Number> most(graph.nodes.size(), 0);
  take_steps(graph, counted, most);
  for (Number ticks = 1; ticks <= window; ++ticks) {
    const std::vector<Number> earlier = most;
    for (std::size_t id = 0; id < graph.nodes.size(); ++id) {
      if (const std::optional<std::size_t> later = graph.nodes[id].tick)
        most[*later] = std::max(most[*later], earlier[id]);
    }
    take_steps(graph, counted, most);
  }
  return *std::max_element(most.begin(), most.end());
}

}  // namespace plain
