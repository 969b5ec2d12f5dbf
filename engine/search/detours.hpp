// Steps that need not be taken, since other steps reach the same state as soon: the "edge-lean" search of Bošnački,
// Elkind, Genest and Peled. It leaves out no state, and moves none to another level.
//
// From a state that action a led to, a step of an independent action b < a is a detour. Take any new state, and the
// greatest b that leads there from the level before. If that step were a detour, then b and a could be taken the other
// way round, and a > b would lead there from the level before too.
//
// That needs states to be stored as the actions leave them: with no zones, and no renaming by symmetry.
#pragma once

#include <cstdint>
#include <vector>

#include "base/budget.hpp"
#include "search/stepper.hpp"

namespace kr::search {

// Any one action that led to a state from the level before. No action is less than 0, so 0 also serves for "unknown".
using Arrival = std::uint16_t;

class Detours {
 public:
  // Its table grows with the square of the number of actions, so it waits until it is small beside the states.
  static bool pays(const Problem& problem, std::uint64_t states) {
    return states >= problem.model.actions.size() * problem.model.actions.size() / 16;
  }

  Detours(const Problem& problem, Budget& budget);

  // Expands a batch, which has an arrival for each state. Adds the number of detours to `skipped`.
  Successors expand(Stepper& stepper, const Word* states, std::span<const Arrival> arrivals,
                    std::uint64_t& skipped) const;

 private:
  size_t row_words_;
  std::vector<Word> rows_;  // For each arrival, a bit for each action that is a detour after it.
};

}  // namespace kr::search
