// From one run that decides a property at one point, to all the points at which the same steps do.
#pragma once

#include "base/budget.hpp"
#include "check/result.hpp"
#include "proof/solve/linear.hpp"

namespace kr::solve {

// What can affect some properties of an open model, whatever its unknowns are. A run may leave out the rest.
struct Cone {
  Cone(core::Model open, const std::vector<std::string>& properties, Budget& budget);

  std::vector<bool> actions;
  std::vector<bool> slots;
};

// Each gives a region with the point in it, or nothing if the run does not carry over to the open model.

// For the run of a violation or a witness.
std::optional<Polyhedron> where_run_decides(core::Model& open, const Cone& cone, const core::Property& property,
                                            const check::PropertyResult& found, const Point& point);

// For a run to an error, or the empty run if the model does not compile at the point.
std::optional<Polyhedron> where_run_fails(core::Model& open, const Cone& cone,
                                          const std::vector<const core::Property*>& properties, const core::Run& run,
                                          const Point& point);

}  // namespace kr::solve
