#pragma once

#include "proof/solve/solve.hpp"

namespace kr::solve {

// The task's models, with the unknowns left open.
struct Opening {
  std::vector<core::Family> families;
  std::vector<core::Model> parts;  // Empty if they cannot be, and then there are few enough values to try each.
  std::vector<Axis> axes;
  Point usual;  // What the parameters would otherwise be. It need not be on the grid.
};

// Any other property holds only where the model has no error, but a witness says nothing of that. So a part whose
// properties leave errors unwatched gets an invariant of this name, which is always true and has those errors.
constexpr const char* kFreedomFromErrors = "freedom from errors";

bool is_selected(const core::Property& property, const std::vector<std::string>& chosen);

// Refuses what cannot be solved for.
Opening open_parameters(const Task& task);

}  // namespace kr::solve
