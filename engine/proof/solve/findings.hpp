// What is known so far about which values are safe.
#pragma once

#include "proof/solve/grid.hpp"

namespace kr::solve {

// One property, in one part.
struct Concern {
  size_t part;
  size_t property;
  std::string name;
  bool needs_a_witness;  // Then one part is enough for it to hold.
  Expr holds = core::kFalse;
  Expr fails = core::kFalse;
  std::string proof{};  // In words, once Z3 has settled all that was left.
};

struct Findings {
  std::vector<Concern> concerns{};
  Expr broken = core::kFalse;    // The model has an error.
  Expr given_up = core::kFalse;  // A search there was inconclusive.

  Expr safe(core::Pool& pool) const;
  Expr unsafe(core::Pool& pool) const;
  // Still to be looked at.
  Expr open(core::Pool& pool) const;
};

}  // namespace kr::solve
