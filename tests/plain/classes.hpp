// Symmetry classes, counted by trying every permutation of every symmetric type.
#pragma once

#include <cstddef>

#include "plain/graph.hpp"

namespace plain {

struct Classes {
  std::size_t states = 0;
  std::size_t transitions = 0;
};

// Clocks are not permuted, so this is for untimed models.
Classes count_classes(const Model& model, const Graph& graph);

}  // namespace plain
