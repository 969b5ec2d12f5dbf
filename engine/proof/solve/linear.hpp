// Linear forms over numbered variables, of which the model's unknowns come first. All of it may throw core::Overflow.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "core/expr.hpp"

namespace kr::solve {

using core::Int;
using Point = std::vector<Int>;  // A value for each unknown.

struct Linear {
  std::map<int, Int> terms{};  // No coefficient is 0.
  Int constant = 0;

  static Linear number(Int value) { return {{}, value}; }
  static Linear variable(int index) { return {{{index, 1}}}; }

  [[nodiscard]] Int at(const Point& point) const;
  auto operator<=>(const Linear&) const =
      default;  // NOLINT(modernize-use-nullptr): it means the 0 that <=> is compared with.
};

Linear operator+(Linear a, const Linear& b);
Linear operator*(Linear a, Int factor);
inline Linear operator-(const Linear& a, const Linear& b) { return a + b * -1; }

// Where none of its forms is negative.
using Polyhedron = std::set<Linear>;

inline Linear at_most(const Linear& a, const Linear& b) { return b - a; }
inline Linear below(const Linear& a, const Linear& b) { return b - a - Linear::number(1); }

bool contains(const Polyhedron& polyhedron, const Point& point);

// The values of the first variables for which the others can be chosen, as fractions if need be: Fourier and Motzkin's
// elimination. `kept` has the range of each, outside which the result may differ. Nothing if it grows too large.
std::optional<Polyhedron> project(const Polyhedron& polyhedron, const std::vector<core::Range>& kept);

}  // namespace kr::solve
