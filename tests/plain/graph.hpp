// Every reachable state of a model, and the moves between them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "plain/machine.hpp"

namespace plain {

struct Edge {
  std::size_t instance = 0;
  std::size_t target = 0;
};

struct Node {
  Cells cells;
  std::vector<Edge> steps{};
  std::vector<std::size_t> enabled{};
  std::optional<std::size_t> tick{};
  bool cut = false;
  std::size_t distance = 0;  // In steps; a tick is free.
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<Type> layout;
  std::vector<Label> labels;  // By instance.
  std::size_t transitions = 0;
  std::size_t depth = 0;
  bool limit_reached = false;
  bool limit_stops_time = false;
  bool fault = false;
  bool time_stops = false;
};

// Nothing if there are more states than that. A step that faults is left out, and the search goes on without it.
std::optional<Graph> explore(const Model& model, std::size_t most_states, Time time = Time::Kept);

// The names, in order, of which no instance is ever taken.
std::vector<std::string> never_fired(const Graph& graph);

}  // namespace plain
