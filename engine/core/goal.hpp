#pragma once

#include <vector>

#include "core/expr.hpp"

namespace kr::core {

// Something to search for: a state, or else a step. Violations, witnesses, triggers, limits and errors are all goals.
// A goal must treat twins alike.
struct Goal {
  struct Step {
    int action;
    Expr when;  // Over the state before it, and only where the guard is true.
  };
  Expr state = kFalse;
  std::vector<Step> steps{};

  [[nodiscard]] bool impossible() const { return state == kFalse && steps.empty(); }
};

}  // namespace kr::core
