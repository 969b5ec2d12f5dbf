// Whether a run that claims to show something really does. A flaw says why not, and is empty if it does.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "plain/graph.hpp"

namespace plain {

constexpr Number kMillisPerTick = 1000;

struct TimedStep {
  std::string id;
  Number millis = 0;

  bool operator==(const TimedStep& other) const = default;
};
using Run = std::vector<TimedStep>;

// Every way to time these steps, repeating those from `loop_start` on. A node's distance is its position in the run.
Graph timings_of(const Run& run, std::size_t loop_start, const Graph& graph);

// The model allows these steps at these times.
std::string flaw_in(const Run& run, const Model& model);

// The run is a counterexample to this invariant, or a witness of this `reachable`.
std::string flaw_in(const Run& run, const Model& model, const Property& property);

// Repeating the steps from `loop_start` on, or resting if there are none, is a fair behaviour that violates this
// liveness property. Later rounds of the loop need not be timed as the first is.
std::string flaw_in_lasso(const Run& run, std::size_t loop_start, const Model& model, const Graph& graph,
                          const Property& property);

}  // namespace plain
