// Small random models that are worth checking. A seed gives the same model everywhere.
#pragma once

#include <cstdint>

#include "plain/graph.hpp"
#include "plain/model.hpp"

namespace plain {

enum class Family { Untimed, Timed };

struct Specimen {
  Model model;
  Graph graph;
  Graph timeless;  // With every wait ignored. Empty for an untimed model.
};

Specimen generate(std::uint32_t seed, Family family);

}  // namespace plain
