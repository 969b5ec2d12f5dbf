#include "plain/graph.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace plain {
namespace {

void measure_distances(Graph& graph) {
  std::vector<bool> seen(graph.nodes.size());
  std::vector<std::size_t> level{0};
  for (std::size_t distance = 0; !level.empty(); ++distance) {
    std::vector<std::size_t> next_level;
    while (!level.empty()) {
      const std::size_t id = level.back();
      level.pop_back();
      if (seen[id]) continue;
      seen[id] = true;
      Node& node = graph.nodes[id];
      node.distance = distance;
      graph.depth = distance;
      if (node.tick) level.push_back(*node.tick);
      for (const Edge& step : node.steps) next_level.push_back(step.target);
    }
    level = std::move(next_level);
  }
}

// Whether from some state no sequence of steps leads to a tick or out of the model's scope.
bool time_stops(const std::vector<Node>& nodes) {
  std::vector<bool> escapes(nodes.size());
  const auto escaping = [&](const Edge& step) -> bool { return escapes[step.target]; };
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t id = 0; id < nodes.size(); ++id) {
      const Node& node = nodes[id];
      if (escapes[id]) continue;
      if (node.tick || node.cut || std::any_of(node.steps.begin(), node.steps.end(), escaping)) {
        escapes[id] = true;
        changed = true;
      }
    }
  }
  return std::find(escapes.begin(), escapes.end(), false) != escapes.end();
}

}  // namespace

std::optional<Graph> explore(const Model& model, std::size_t most_states, Time time) {
  Machine machine(model, time);
  std::map<State, std::size_t> ids;
  std::vector<const State*> queue;
  const auto id_of = [&](State state) {
    const auto [entry, is_new] = ids.try_emplace(std::move(state), ids.size());
    if (is_new) queue.push_back(&entry->first);
    return entry->second;
  };

  Graph graph;
  graph.layout = machine.layout();
  graph.labels = machine.labels();
  id_of(machine.initial());
  while (graph.nodes.size() < queue.size()) {
    if (queue.size() > most_states) return std::nullopt;
    const State& state = *queue[graph.nodes.size()];
    Moves moves = machine.moves(state);
    Node node{.cells = state.cells, .enabled = moves.enabled, .cut = moves.cut};
    for (Step& step : moves.steps) node.steps.push_back({step.instance, id_of(std::move(step.target))});
    if (moves.tick) node.tick = id_of(std::move(*moves.tick));
    graph.transitions += node.steps.size();
    graph.limit_reached = graph.limit_reached || moves.cut;
    graph.limit_stops_time = graph.limit_stops_time || moves.cut_stops_time;
    graph.fault = graph.fault || moves.fault;
    graph.nodes.push_back(std::move(node));
  }
  measure_distances(graph);
  graph.time_stops = time_stops(graph.nodes);
  return graph;
}

std::vector<std::string> never_fired(const Graph& graph) {
  std::set<std::string> names;
  for (const Label& label : graph.labels) names.insert(label.name);
  for (const Node& node : graph.nodes) {
    for (const Edge& step : node.steps) names.erase(graph.labels[step.instance].name);
  }
  return {names.begin(), names.end()};
}

}  // namespace plain
