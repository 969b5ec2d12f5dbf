// Monotonicity, shown and not assumed. If every run at one point is also a run at another, and breaks the property
// there too, then what holds at the second holds at the first, for any kind of property. Z3 checks that action by
// action.
#pragma once

#include "core/model.hpp"

namespace kr::solve {

enum class Direction {
  FewerRuns,  // The open model has no run, violation, witness or error that the closed one lacks, nor can time stop.
  MoreRuns,   // It has every run, violation and witness of the closed one.
};

// Whether the two are made of the same slots, actions and properties, so that their runs can be compared.
bool same_shape(const core::Model& open, const core::Model& closed);

// A condition on a state, the one before and the unknowns, in the open model's pool. The relation holds for those
// values of the unknowns with which no states satisfy it. For FewerRuns, the closed model must have been searched to
// the end, and `plainly_passes` is from that search. May throw core::Overflow.
core::Expr breach_of_dominance(core::Model& open, const core::Model& closed, size_t property, Direction direction,
                               bool plainly_passes);

}  // namespace kr::solve
