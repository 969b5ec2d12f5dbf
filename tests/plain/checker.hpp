// The right answer for each property, and whether a run that claims to show it really does.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "plain/graph.hpp"

namespace plain {

enum class Verdict { Holds, Violated, Inconclusive };

struct Answer {
  Verdict verdict{};
  std::optional<std::size_t> length{};  // Of the shortest counterexample or witness.
  bool vacuous = false;
  bool fault = false;  // The property itself cannot be evaluated somewhere.
};

Answer decide(const Model& model, const Graph& graph, const Property& property);

struct Findings {
  std::vector<Answer> answers;
  bool error = false;
  bool some_invariant_holds = false;
};

Findings check(const Model& model, const Graph& graph);

struct TimedStep {
  std::string id;
  Number millis = 0;

  bool operator==(const TimedStep& other) const = default;
};
using Run = std::vector<TimedStep>;

// Why the run is no counterexample to this invariant, or no witness of this `reachable`. Empty if it is one.
std::string flaw_in(const Run& run, const Model& model, const Property& property);

}  // namespace plain
