// The fair runs that violate a liveness property. Resting is a loop too: one of nothing but ticks.
#pragma once

#include <cstddef>
#include <vector>

#include "plain/cases.hpp"

namespace plain {

// A largest set of nodes that a fair, violating run can go round for ever, making every move between them.
struct Violation {
  std::vector<std::size_t> nodes;
  bool takes_steps = false;
  bool takes_time = false;  // If not, the run is no behaviour and does not count.
  std::size_t stem = 0;     // The fewest steps that such a run needs before it begins to repeat.
};

std::vector<Violation> violations(const Graph& graph, Claim claim, const Case& one);

}  // namespace plain
