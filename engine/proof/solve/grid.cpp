#include "proof/solve/grid.hpp"

#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "check/smt/guarded.hpp"

namespace kr::solve {
namespace {

using core::Op;

Int round_down(Int value, Int step) { return value - ((value % step) + step) % step; }
Int round_up(Int value, Int step) { return -round_down(-value, step); }

bool is_satisfiable(z3::check_result result) {
  if (result == z3::unknown) throw z3::exception("no answer about a set of values");
  return result == z3::sat;
}

}  // namespace

Expr condition_in(core::Model& open, const Linear& form) {
  core::Pool& pool = open.pool;
  std::array sides{pool.constant(std::max<Int>(-form.constant, 0)), pool.constant(std::max<Int>(form.constant, 0))};
  for (const auto& [index, coefficient] : form.terms) {
    const Expr value = pool.slot(index, open.unknowns[index].range, Op::Unknown);
    Expr& side = sides.at(coefficient > 0 ? 1 : 0);
    side = pool.make(Op::Add, side, pool.make(Op::Mul, value, pool.constant(std::abs(coefficient))));
  }
  return pool.negate(pool.less(sides[1], sides[0]));
}

Expr condition_in(core::Model& open, const std::vector<Polyhedron>& polyhedra) {
  Expr any = core::kFalse;
  for (const Polyhedron& polyhedron : polyhedra) {
    Expr all = core::kTrue;
    for (const Linear& form : polyhedron) all = open.pool.both(all, condition_in(open, form));
    any = open.pool.either(any, all);
  }
  return any;
}

Polyhedron sides_of(const Box& box) {
  Polyhedron sides;
  for (int index = 0; index < std::ssize(box); ++index) {
    sides.insert(at_most(Linear::number(box[index].lo), Linear::variable(index)));
    sides.insert(at_most(Linear::variable(index), Linear::number(box[index].hi)));
  }
  return sides;
}

Grid::Grid(const std::vector<core::Unknown>& unknowns, Point steps, Budget& budget)
    : space_{.unknowns = unknowns}, steps_(std::move(steps)), budget_(budget), encoding_(space_) {
  for (size_t i = 0; i < unknowns.size(); ++i) {
    whole_.push_back({round_up(unknowns[i].range.lo, steps_[i]), round_down(unknowns[i].range.hi, steps_[i])});
    if (whole_[i].lo > whole_[i].hi) {
      refuse("usage", fmt::format("no value in the range of {} is a multiple of the step", unknowns[i].name), {},
             "give a smaller --step");
    }
  }
}

bool Grid::has(const Point& point) const {
  for (size_t i = 0; i < point.size(); ++i) {
    if (!whole_[i].covers({point[i], point[i]}) || point[i] % steps_[i] != 0) return false;
  }
  return true;
}

Int Grid::spacing(const Linear& form) const {
  Int spacing = 0;
  for (const auto& [index, coefficient] : form.terms)
    spacing = std::gcd(spacing, (Linear::number(coefficient) * steps_[index]).constant);
  return spacing;
}

Linear Grid::tightened(const Linear& form) const {
  if (form.terms.empty()) return form;
  Linear result{form.terms, round_down(form.constant, std::max<Int>(spacing(form), 1))};
  Int divisor = 0;
  for (const auto& [index, coefficient] : form.terms) divisor = std::gcd(divisor, coefficient);
  for (auto& [index, coefficient] : result.terms) coefficient /= divisor;
  result.constant /= divisor;
  return result;
}

Expr Grid::region(const Polyhedron& polyhedron) {
  Expr set = core::kTrue;
  for (const Linear& loose : polyhedron) {
    const Linear form = tightened(loose);
    const Expr side = condition_in(space_, form);
    if (!pool().is_constant(side)) edges_.emplace(pool().negate(side), form);
    set = pool().both(set, side);
  }
  return set;
}

Polyhedron Grid::edges_of(Expr set) const {
  Polyhedron edges;
  for (const Expr part : space_.pool.closure({&set, 1})) {
    if (space_.pool[part].op == Op::Lt) edges.insert(edges_.at(part));
  }
  return edges;
}

Expr Grid::region(const Box& box) { return region(sides_of(box)); }

// Intervals that meet are joined, or a long sweep would make every question about the set slow.
void Grid::add(Expr& set, Expr more) {
  set = pool().either(set, more);
  if (steps_.size() > 1) return;
  for (const core::Range interval : intervals(std::exchange(set, core::kFalse)))
    set = pool().either(set, region(Box{interval}));
}

bool Grid::contains(Expr set, const Point& point) const {
  return core::fold<core::Range>(space_.pool,
                                 [&](Expr, const core::Node& node, const auto& operand) {
                                   if (node.op == Op::Unknown) return core::Range{point[node.slot], point[node.slot]};
                                   const int count = arity(node.op);
                                   return count == 0 ? node.range
                                                     : apply(node.op, operand(0), operand(count > 1 ? 1 : 0),
                                                             operand(count - 1));
                                 })(set)
             .lo != 0;
}

// Membership changes only at an edge.
std::vector<core::Range> Grid::intervals(Expr set) const {
  const Int step = steps_.at(0);
  std::set<Int> starts{whole_[0].lo};
  for (const Linear& edge : edges_of(set)) {
    const Int start = edge.terms.at(0) > 0 ? -edge.constant : edge.constant + step;
    if (whole_[0].covers({start, start})) starts.insert(start);
  }
  std::vector<core::Range> found;
  for (auto start = starts.begin(); start != starts.end(); ++start) {
    if (!contains(set, {*start})) continue;
    if (found.empty() || found.back().hi + step != *start) found.push_back({*start, *start});
    found.back().hi = std::next(start) == starts.end() ? whole_[0].hi : *std::next(start) - step;
  }
  return found;
}

z3::solver Grid::solver_on_grid() {
  z3::solver solver = encoding_.solver();
  for (int index = 0; index < std::ssize(steps_); ++index) {
    const z3::expr multiple = encoding_.context.int_const(fmt::format("multiple {}", index).c_str());
    solver.add(encoding_.between(encoding_.unknown(index), whole_[index]));
    solver.add(encoding_.unknown(index) == multiple * encoding_.context.int_val(steps_[index]));
  }
  return solver;
}

bool Grid::is_empty(z3::solver& solver, Expr set) {
  solver.push();
  solver.add(encoding_.truth(set));
  const bool empty = !is_satisfiable(solver.check());
  solver.pop();
  return empty;
}

std::optional<Point> Grid::nearest(Expr set, const Point& origin) {
  if (steps_.size() == 1) {
    std::optional<Point> best;
    for (const core::Range interval : intervals(set)) {
      const Int value = std::clamp(origin[0], interval.lo, interval.hi);
      if (!best || std::abs(value - origin[0]) < std::abs(best->front() - origin[0])) best = Point{value};
    }
    return best;
  }
  return smt::guarded(encoding_.context, budget_, [&]() -> std::optional<Point> {
    z3::context& context = encoding_.context;
    z3::solver solver = solver_on_grid();
    solver.add(encoding_.truth(set));
    z3::expr distance = context.int_val(0);
    for (int index = 0; index < std::ssize(origin); ++index) {
      const z3::expr apart =
          context.int_const(fmt::format("multiple {}", index).c_str()) - context.int_val(origin[index] / steps_[index]);
      distance = distance + z3::ite(apart < 0, -apart, apart);
    }
    std::optional<Point> best;
    // No point is nearer than `least`. The first asks are near that, where the answer usually is.
    for (Int least = 0, found = core::kLargestInt; least < found;) {
      const Int tried = best ? std::min(2 * least + 1, least + (found - least) / 2) : found;
      solver.push();
      solver.add(distance <= context.int_val(std::min(tried, found - 1)));
      if (is_satisfiable(solver.check())) {
        const z3::model model = solver.get_model();
        best.emplace();
        for (int index = 0; index < std::ssize(origin); ++index)
          best->push_back(model.eval(encoding_.unknown(index), true).get_numeral_int64());
        found = model.eval(distance, true).get_numeral_int64();
      } else {
        least = tried + 1;
      }
      solver.pop();
    }
    return best;
  });
}

// The side of every edge that the point is on fixes whether it is in the set. Those that relate the most unknowns are
// kept if they can be, as they tend to be the real reason.
Polyhedron Grid::widest_around(const Point& point, Expr set, z3::solver& solver) {
  Polyhedron around;
  for (const Linear& edge : edges_of(set)) around.insert(edge.at(point) >= 0 ? edge : tightened(below(edge, {})));
  std::vector<Linear> order(around.begin(), around.end());
  std::ranges::stable_sort(order, {}, [&](const Linear& form) { return std::pair(form.terms.size(), form.at(point)); });
  for (const Linear& form : order) {
    around.erase(form);
    if (!is_empty(solver, pool().both(condition_in(space_, {around}), pool().negate(set)))) around.insert(form);
  }
  return around;
}

std::vector<Polyhedron> Grid::cover(Expr set, size_t most) {
  std::vector<Polyhedron> pieces;
  if (steps_.size() == 1) {
    for (const core::Range interval : intervals(set)) pieces.push_back(sides_of({interval}));
    for (Polyhedron& piece : pieces) {
      for (const Linear& side : sides_of(whole_)) piece.erase(side);
    }
    return pieces;
  }
  return smt::guarded(encoding_.context, budget_, [&] {
    z3::solver solver = solver_on_grid();
    const auto outside = [&](const std::vector<Polyhedron>& some) {
      return pool().both(set, pool().negate(condition_in(space_, some)));
    };
    while (const std::optional<Point> point = nearest(outside(pieces), Point(steps_.size()))) {
      if (pieces.size() == most) return pieces;
      pieces.push_back(widest_around(*point, set, solver));
    }
    for (size_t i = 0; i < pieces.size();) {
      std::vector<Polyhedron> others = pieces;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
      if (is_empty(solver, outside(others))) {
        pieces = std::move(others);
      } else {
        ++i;
      }
    }
    return pieces;
  });
}

}  // namespace kr::solve
