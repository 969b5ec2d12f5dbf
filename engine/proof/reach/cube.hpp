// Sets of points as conjunctions of linear constraints.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "proof/reach/system.hpp"

namespace kr::reach {

// A sum of multiples of a point's values and a constant, compared with 0.
struct Literal {
  enum class Relation { AtMost, Equal, Differs };
  std::map<size_t, Int> terms{};  // By place.
  Int constant = 0;
  Relation relation = Relation::AtMost;

  [[nodiscard]] Int sum(const Point& point) const;
  [[nodiscard]] bool holds(const Point& point) const;
  [[nodiscard]] Int factor(size_t place) const { return terms.contains(place) ? terms.at(place) : 0; }
  void add(const Literal& other, Int times);
  bool operator==(const Literal&) const = default;
  bool operator<(const Literal& other) const {
    return std::tie(terms, constant, relation) < std::tie(other.terms, other.constant, other.relation);
  }
};
using Cube = std::vector<Literal>;

Expr condition_of(System& system, const Literal& literal);

// A cube that contains the point, and in which all the conditions are true as they are there. The literals of the first
// conditions come first.
Cube implicant(const System& system, const Point& point, const std::vector<Expr>& conditions);

// What the inequalities that bound a variable from opposite sides say without it (Fourier and Motzkin).
Cube resolvents(const Cube& cube, size_t place);

// A cube without the variable, true wherever some value of it in the range makes this one true.
Cube for_some(Cube cube, size_t place, core::Range range);

// The points from which some delay leads into `timed`.
Cube after_some_delay(const System& system, Cube timed);

}  // namespace kr::reach
