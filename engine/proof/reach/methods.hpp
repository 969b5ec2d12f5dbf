// The ways of deciding whether a point that meets `target` can be reached. Each runs within an attempt.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "proof/reach/unrolling.hpp"

namespace kr::reach {

struct Inquiry {
  Unrolling& unrolling;
  z3::expr known;  // Taken to be true at every point.
  Expr target;
  Budget& budget;
};

// One of the two is set.
struct Finding {
  std::optional<z3::expr> invariant{};  // It rules the target out, and follows from `depth` points before.
  size_t depth = 1;
  std::optional<Trace> trace{};
  bool shortest = false;
};

// Which of the candidates are inductive together, for as long as the target is not met (Houdini).
std::vector<bool> inductive_subset(const Inquiry& inquiry, const std::vector<Expr>& candidates);

// A way to meet the target that `known` does not rule out: a move that leads there from where it is not met, or an
// initial point if there is no move.
struct Breach {
  Point from;
  std::optional<size_t> move;
};
std::optional<Breach> breach_induction(const Inquiry& inquiry);

// Ever longer runs. The trace is a shortest one to a point that meets `preferred`, if that is no longer.
Finding search_bounded(const Inquiry& inquiry, Expr preferred, bool with_induction);

// Throws Stopped if Spacer gives up.
Finding ask_spacer(const Inquiry& inquiry);

}  // namespace kr::reach
