// Whether some run of a model, with any hidden steps in between, makes just the changes that were observed, in order.
// Time is left out: any step may come at any moment at which it is enabled.
#pragma once

#include "base/budget.hpp"
#include "base/observations.hpp"
#include "core/model.hpp"

namespace kr::conform {

struct Result {
  enum class Outcome : std::uint8_t { Explained, Refused, Inconclusive };

  Outcome outcome = Outcome::Inconclusive;
  size_t explained = 0;  // The most observations, from the first on, that any run accounts for.
  std::uint64_t states = 0;
  size_t steps = 0;                         // Of the run that explains them all.
  std::vector<size_t> from_outside{};       // The observations that this run leaves to outside actions.
  std::vector<std::string> alternatives{};  // What could have been observed in place of the first that is refused.
  std::string why_open{};
};

// Throws InputError if the model lacks a cell.
Result explain(const core::Model& model, const Observations& observations, Budget& budget);

}  // namespace kr::conform
