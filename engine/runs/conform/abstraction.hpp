// A problem with some of its slots forgotten: each step may take them to have any values. It has every run that the
// whole has, so an observation that it cannot reach is out of the model's reach too.
#pragma once

#include <optional>

#include "runs/conform/problem.hpp"

namespace kr::conform {

struct Abstraction {
  Problem problem;
  std::vector<int> originals;  // For each of its actions, the one that it is a case of.
};

// It ends with the stage `last`. `kept` must have the followed slots. Nothing if the actions have too many cases.
std::optional<Abstraction> abstract(const Problem& whole, size_t last, const std::vector<bool>& kept, Budget& budget);

}  // namespace kr::conform
