// Where in a graph the conditions of a temporal property are true.
#pragma once

#include <vector>

#include "plain/regions.hpp"

namespace plain {

// For one value of each parameter and quantified variable.
struct Case {
  Region condition;  // Empty if the property is about steps.
  StepSet steps;     // Otherwise this is: those that meet the condition, or that the rate counts.
  Region trigger;    // Everywhere if the property has none, as is the next.
  Region assumed;
};

// Throws Fault if a condition cannot be evaluated somewhere.
std::vector<Case> cases_of(const Model& model, const Graph& graph, const Property& property);

}  // namespace plain
