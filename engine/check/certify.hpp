// Z3's check of an invariant's verdict. Each throws InternalError if Z3 disagrees with the search.
#pragma once

#include "check/smt/solver.hpp"
#include "search/space.hpp"

namespace kr::check {

// Checks that the run is one of the model's and that it decides the property: it ends where an invariant is false for
// the object to `blame`, or a `reachable` is true. Returns the case in point.
const core::Property::Case& certify_run(smt::Solver& solver, const core::Model& model, const core::Property& property,
                                        int blame, const core::Run& run);

// Checks the invariant, conjunct by conjunct, on the values that its variables took in a finished search.
void certify_holds(smt::Solver& solver, const core::Model& model, const core::Property& property, search::Space& space);

}  // namespace kr::check
