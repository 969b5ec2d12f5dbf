// The right answer for each property.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "plain/graph.hpp"

namespace plain {

enum class Verdict { Holds, Violated, Inconclusive };

struct Answer {
  Verdict verdict{};
  std::optional<std::size_t> length{};  // Of the shortest counterexample or witness; for liveness, of its stem.
  std::optional<Number> worst_case{};   // In seconds or steps, or kForever.
  bool vacuous = false;
  bool fault = false;  // The property itself cannot be evaluated somewhere.
};

Answer decide(const Model& model, const Graph& graph, const Property& property);

struct Findings {
  std::vector<Answer> answers;
  bool error = false;
  bool some_invariant_holds = false;
  bool some_temporal = false;
};

Findings check(const Model& model, const Graph& graph);

}  // namespace plain
