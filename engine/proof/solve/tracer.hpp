// Evaluates an open model's expressions at one point, and notes for which other points they go the same way.
#pragma once

#include <functional>

#include "proof/solve/linear.hpp"

namespace kr::solve {

struct Traced {
  Linear form;         // Of the unknowns.
  Polyhedron where{};  // The form is the expression's value throughout this, and the point is in it.

  // Only after as_condition.
  [[nodiscard]] bool is_true() const { return form.constant != 0; }
};

// The pool takes any number from 0 to 1 for a condition, an unknown among them. This makes its form a constant.
Traced as_condition(const Traced& value, const Point& point);

using TracedState = std::vector<Traced>;
using Tracer = std::function<Traced(core::Expr)>;

// It refers to its arguments, and may throw core::Overflow.
Tracer tracer(const core::Pool& pool, const Point& point, const TracedState& state, const TracedState& old);

}  // namespace kr::solve
