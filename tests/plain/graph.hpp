// Every reachable state of a model, and the moves between them.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "plain/machine.hpp"

namespace plain {

struct Node {
  Cells cells;
  std::vector<std::size_t> successors{};  // One for each step that can be taken.
  std::optional<std::size_t> tick{};
  bool cut = false;
  std::size_t distance = 0;  // In steps; a tick is free.
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<Type> layout;
  std::size_t transitions = 0;
  std::size_t depth = 0;
  bool limit_reached = false;
  bool fault = false;
  bool time_stops = false;
};

// Nothing if there are more states than that. A step that faults is left out, and the search goes on without it.
std::optional<Graph> explore(const Model& model, std::size_t most_states, Time time = Time::Kept);

}  // namespace plain
