// The values that are considered: each unknown's multiples of its step. A set of them is a condition on the unknowns,
// in the grid's own pool, made from polyhedra by `region`. What asks Z3 may throw Stopped.
#pragma once

#include "base/budget.hpp"
#include "check/smt/encoding.hpp"
#include "proof/solve/linear.hpp"

namespace kr::solve {

using core::Expr;
using Box = std::vector<core::Range>;

class Grid {
 public:
  // Throws InputError if an unknown has no such value.
  Grid(const std::vector<core::Unknown>& unknowns, Point steps, Budget& budget);

  [[nodiscard]] const Box& whole() const { return whole_; }
  [[nodiscard]] const Point& steps() const { return steps_; }
  [[nodiscard]] bool has(const Point& point) const;
  core::Pool& pool() { return space_.pool; }

  Expr region(const Polyhedron& polyhedron);
  Expr region(const Box& box);
  void add(Expr& set, Expr more);
  [[nodiscard]] bool contains(Expr set, const Point& point) const;

  // The point of the set that is the fewest steps from `origin`.
  std::optional<Point> nearest(Expr set, const Point& origin);
  // With one unknown: the set as intervals, ascending, with their ends on the grid.
  [[nodiscard]] std::vector<core::Range> intervals(Expr set) const;
  // The set as a union of few polyhedra, each of few inequalities; or, with several unknowns, as much of it as `most`
  // do.
  std::vector<Polyhedron> cover(Expr set, size_t most = SIZE_MAX);

  // The strongest inequality that is true of the same points of the grid, and the spacing of its form's values there.
  [[nodiscard]] Linear tightened(const Linear& form) const;
  [[nodiscard]] Int spacing(const Linear& form) const;

 private:
  [[nodiscard]] Polyhedron edges_of(Expr set) const;
  z3::solver solver_on_grid();
  bool is_empty(z3::solver& solver, Expr set);
  Polyhedron widest_around(const Point& point, Expr set, z3::solver& solver);

  core::Model space_;  // It has the unknowns, and nothing else.
  Point steps_;
  Box whole_;
  Budget& budget_;
  smt::Encoding encoding_;
  std::map<Expr, Linear> edges_;  // The inequality, or its opposite, that each comparison in a set stands for.
};

// An inequality, or a union of polyhedra, in the pool of any model with these unknowns.
Expr condition_in(core::Model& open, const Linear& form);
Expr condition_in(core::Model& open, const std::vector<Polyhedron>& polyhedra);
Polyhedron sides_of(const Box& box);

}  // namespace kr::solve
