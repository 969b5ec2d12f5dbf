#include "proof/reach/cube.hpp"

#include <numeric>
#include <set>
#include <utility>

namespace kr::reach {
namespace {

using core::Op;
using Relation = Literal::Relation;

// Throws Overflow.
Int plus_multiple(Int sum, Int a, Int b) {
  Int product = 0;
  if (__builtin_mul_overflow(a, b, &product) || __builtin_add_overflow(sum, product, &sum) || sum == INT64_MIN)
    throw core::Overflow("a constraint is too large");
  return sum;
}

void add_once(Cube& cube, Literal literal) {
  Int divisor = 0;
  for (const auto& [place, factor] : literal.terms) divisor = std::gcd(divisor, factor);
  if (divisor == 0) return;
  if (literal.relation == Relation::AtMost) {
    for (auto& [place, factor] : literal.terms) factor /= divisor;
    literal.constant = literal.constant / divisor + (literal.constant % divisor > 0 ? 1 : 0);
  }
  if (std::ranges::find(cube, literal) == cube.end()) cube.push_back(std::move(literal));
}

class Implicant {
 public:
  Implicant(const System& system, const Point& point) : system_(system), value_of_(system.evaluator(point)) {}

  // Adds what makes the condition as true, or as false, as it is at the point.
  void explain(Expr root) {
    for (pending_ = {root}; settle() || !pending_.empty();) {
      if (pending_.empty()) continue;
      const Expr condition = pending_.back();
      pending_.pop_back();
      if (explained_.insert(condition).second) take_apart(condition);
    }
  }

  Cube cube;

 private:
  void take_apart(Expr condition) {
    const core::Node& node = system_.pool[condition];
    const auto [a, b, c] = node.operands;
    const Int truth = value_of_(condition);
    switch (node.op) {
      case Op::Not: pending_.push_back(a); break;
      case Op::And:
      case Op::Or:
        if ((node.op == Op::And) == (truth != 0)) {
          pending_.insert(pending_.end(), {b, a});
        } else {
          const bool second = value_of_(a) != truth || (value_of_(b) == truth && explained_.contains(b));
          pending_.push_back(second ? b : a);
        }
        break;
      case Op::Eq: return compare(a, b);
      case Op::Lt: return truth != 0 ? order(a, b, 1) : order(b, a, 0);
      default: compare(condition, core::kFalse);
    }
  }

  void order(Expr less, Expr more, Int gap) {
    Literal literal = difference(less, more);
    literal.constant += gap;
    add_once(cube, std::move(literal));
  }

  // Numbers get inequalities, either of which may turn out to be enough.
  void compare(Expr a, Expr b) {
    Literal literal = difference(a, b);
    const bool ordered = std::ranges::any_of(literal.terms, [&](const auto& term) {
      return term.first == system_.delay_place() || system_.variables[term.first].number;
    });
    const Int excess = value_of_(a) - value_of_(b);
    if (ordered) {
      if (excess <= 0) order(a, b, excess == 0 ? 0 : 1);
      if (excess >= 0) order(b, a, excess == 0 ? 0 : 1);
    } else {
      literal.relation = excess == 0 ? Relation::Equal : Relation::Differs;
      add_once(cube, std::move(literal));
    }
  }

  // Along the branches that the point takes. What is not linear is held to its value there.
  Literal difference(Expr minuend, Expr subtrahend) {
    Literal sum;
    std::map<Expr, Int, std::greater<>> parts;
    const auto include = [&](Expr part, Int factor, Int times = 1) {
      parts[part] = plus_multiple(parts[part], factor, times);
    };
    include(minuend, 1);
    include(subtrahend, -1);
    for (const auto& [expr, factor] : parts) {
      if (factor == 0) continue;
      const core::Node& node = system_.pool[expr];
      const auto [a, b, c] = node.operands;
      switch (node.op) {
        case Op::Unknown:
        case Op::Slot: sum.add({{{system_.place(node), 1}}}, factor); continue;
        case Op::Add:
        case Op::Sub:
          include(a, factor);
          include(b, factor, node.op == Op::Add ? 1 : -1);
          continue;
        case Op::Mul: {
          const auto [held, free] = system_.pool.is_constant(a) ? std::pair(a, b) : std::pair(b, a);
          held_.push_back(held);
          include(free, factor, value_of_(held));
          continue;
        }
        case Op::Min:
        case Op::Max:
          ordered_.push_back(value_of_(a) <= value_of_(b) ? std::pair(a, b) : std::pair(b, a));
          include(node.op == Op::Min ? ordered_.back().first : ordered_.back().second, factor);
          continue;
        case Op::Ite:
          pending_.push_back(a);
          include(value_of_(a) != 0 ? b : c, factor);
          continue;
        case Op::Div:
        case Op::Mod: held_.insert(held_.end(), {a, b}); break;
        default: pending_.push_back(expr);
      }
      sum.constant = plus_multiple(sum.constant, factor, value_of_(expr));
    }
    return sum;
  }

  // Adds what the sums so far took for granted. False if there was nothing.
  bool settle() {
    if (ordered_.empty() && held_.empty()) return false;
    for (const auto& [less, more] : std::exchange(ordered_, {})) {
      if (settled_.emplace(less, more).second) order(less, more, 0);
    }
    for (const Expr held : std::exchange(held_, {})) {
      if (!settled_.emplace(held, held).second) continue;
      Literal excess = difference(held, core::kFalse);
      excess.constant = plus_multiple(excess.constant, -1, value_of_(held));
      Literal lack;
      lack.add(excess, -1);
      add_once(cube, excess);
      add_once(cube, lack);
    }
    return true;
  }

  const System& system_;
  core::Evaluator value_of_;
  std::vector<Expr> pending_;
  std::vector<std::pair<Expr, Expr>> ordered_;
  std::vector<Expr> held_;
  std::set<Expr> explained_;
  std::set<std::pair<Expr, Expr>> settled_;
};

}  // namespace

Int Literal::sum(const Point& point) const {
  Int total = constant;
  for (const auto& [place, factor] : terms) total = plus_multiple(total, factor, point[place]);
  return total;
}

bool Literal::holds(const Point& point) const {
  const Int total = sum(point);
  return relation == Relation::AtMost ? total <= 0 : (total == 0) == (relation == Relation::Equal);
}

void Literal::add(const Literal& other, Int times) {
  constant = plus_multiple(constant, other.constant, times);
  for (const auto& [place, factor] : other.terms) {
    Int& own = terms[place];
    own = plus_multiple(own, factor, times);
    if (own == 0) terms.erase(place);
  }
}

Expr condition_of(System& system, const Literal& literal) {
  core::Pool& pool = system.pool;
  const auto side = [&](Int sign, Int constant) {
    Expr sum = pool.constant(constant);
    for (const auto& [place, factor] : literal.terms) {
      if (factor * sign > 0)
        sum = pool.make(Op::Add, sum, pool.make(Op::Mul, system.leaf_at(place), pool.constant(factor * sign)));
    }
    return sum;
  };
  const bool any_left = std::ranges::any_of(literal.terms, [](const auto& term) { return term.second > 0; });
  const Expr left = side(1, any_left ? 0 : literal.constant);
  const Expr right = side(-1, any_left ? -literal.constant : 0);
  if (literal.relation == Relation::AtMost) return system.at_most(left, right);
  return literal.relation == Relation::Equal ? pool.equal(left, right) : pool.negate(pool.equal(left, right));
}

Cube implicant(const System& system, const Point& point, const std::vector<Expr>& conditions) {
  Implicant builder(system, point);
  for (const Expr condition : conditions) builder.explain(condition);
  return std::move(builder.cube);
}

Cube resolvents(const Cube& cube, size_t place) {
  Cube found;
  for (const Literal& upper : cube) {
    for (const Literal& lower : cube) {
      if (upper.relation != Relation::AtMost || lower.relation != Relation::AtMost) continue;
      if (upper.factor(place) <= 0 || lower.factor(place) >= 0) continue;
      Literal sum;
      sum.add(upper, -lower.factor(place));
      sum.add(lower, upper.factor(place));
      add_once(found, std::move(sum));
    }
  }
  return found;
}

Cube for_some(Cube cube, size_t place, core::Range range) {
  cube.push_back({{{place, -1}}, range.lo});
  if (range.hi < kUnbounded) cube.push_back({{{place, 1}}, -range.hi});
  Cube rest = resolvents(cube, place);
  std::ranges::copy_if(cube, std::back_inserter(rest),
                       [&](const Literal& literal) { return literal.factor(place) == 0; });
  return rest;
}

// Only clocks and their differences are ever bounded, so the delay is never multiplied, and leaves no gaps.
Cube after_some_delay(const System& system, Cube timed) {
  return for_some(std::move(timed), system.delay_place(), {0, kUnbounded});
}

}  // namespace kr::reach
