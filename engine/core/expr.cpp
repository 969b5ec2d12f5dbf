#include "core/expr.hpp"

#include <boost/container_hash/hash.hpp>
#include <queue>
#include <unordered_set>

#include "base/units.hpp"
#include "core/fold.hpp"

namespace kr::core {

// The place that has the node, or the empty one where it belongs.
Expr& Pool::place_of(const Node& node) {
  const size_t hash = boost::hash_value(std::tie(node.op, node.slot, node.operands, node.range.lo, node.range.hi));
  for (size_t at = hash * 0x9E3779B97F4A7C15 >> 32;; ++at) {
    Expr& place = index_[at & (index_.size() - 1)];
    if (place == kNoExpr || nodes_[place] == node) return place;
  }
}

Pool::Pool() {
  constant(0);
  constant(1);
}

Expr Pool::intern(const Node& node) {
  if (2 * nodes_.size() >= index_.size()) {
    index_.assign(4 * index_.size(), kNoExpr);
    for (Expr expr = 0; expr < nodes_.size(); ++expr) place_of(nodes_[expr]) = expr;
  }
  Expr& place = place_of(node);
  if (place != kNoExpr) return place;
  nodes_.push_back(node);
  return place = nodes_.size() - 1;
}

Expr Pool::constant(Int value) { return intern({.op = Op::Const, .range = {value, value}}); }

Expr Pool::slot(int slot, Range range, Op when) {
  return range.single() ? constant(range.lo) : intern({.op = when, .slot = slot, .range = range});
}

Expr Pool::operation(Op op, Expr a, Expr b, Expr c) {
  const Range bounds = apply(op, range(a), range(b), range(c));
  return bounds.single() ? constant(bounds.lo) : intern({.op = op, .operands = {a, b, c}, .range = bounds});
}

Expr Pool::make(Op op, Expr a, Expr b, Expr c) {
  switch (op) {
    case Op::Not: return negate(a);
    case Op::And: return both(a, b);
    case Op::Or: return either(a, b);
    case Op::Eq: return equal(a, b);
    case Op::Lt: return less(a, b);
    case Op::Ite: return choose(a, b, c);
    default: return arithmetic(op, a, b);
  }
}

// Whether `claim` must have the given truth wherever `fact` is true. "No" may mean "not obviously".
bool Pool::entails(Expr fact, Expr claim, bool truth, int depth) const {
  if (fact == claim) return truth;
  const Node& known = nodes_[fact];
  const Node& asked = nodes_[claim];
  if (asked.op == Op::Not) return entails(fact, asked.operands[0], !truth, depth);
  if (known.op == Op::Not && known.operands[0] == claim) return !truth;
  if (known.op == Op::Eq && asked.op == Op::Eq && known.operands[0] == asked.operands[0]) {
    return !truth && is_constant(known.operands[1]) && is_constant(asked.operands[1]);
  }
  return known.op == Op::And && depth > 0 &&
         (entails(known.operands[0], claim, truth, depth - 1) || entails(known.operands[1], claim, truth, depth - 1));
}

Expr Pool::negate(Expr a) { return nodes_[a].op == Op::Not ? nodes_[a].operands[0] : operation(Op::Not, a); }

Expr Pool::both(Expr a, Expr b) {
  if (a > b) std::swap(a, b);
  if (a <= kTrue) return a == kTrue ? b : kFalse;
  if (entails(a, b, true, kLookThrough)) return a;
  if (entails(b, a, true, kLookThrough)) return b;
  if (entails(a, b, false, kLookThrough) || entails(b, a, false, kLookThrough)) return kFalse;
  return operation(Op::And, a, b);
}

Expr Pool::either(Expr a, Expr b) {
  if (a > b) std::swap(a, b);
  if (a <= kTrue) return a == kTrue ? kTrue : b;
  if (entails(a, b, true, kLookThrough)) return b;
  if (entails(b, a, true, kLookThrough)) return a;
  if (nodes_[b].op == Op::Not && nodes_[b].operands[0] == a) return kTrue;
  return operation(Op::Or, a, b);
}

Expr Pool::equal(Expr a, Expr b, int depth) {
  if (a == b) return kTrue;
  if (is_constant(a) || (!is_constant(b) && a > b)) std::swap(a, b);
  if (b <= kTrue && is_boolean(a)) return b == kTrue ? a : negate(a);
  const Node left = nodes_[a];
  const auto [condition, then, otherwise] = left.operands;
  if (depth > 0 && left.op == Op::Ite && is_constant(b) && (is_constant(then) || is_constant(otherwise))) {
    const Expr if_so = equal(then, b, depth - 1);
    return choose(condition, if_so, equal(otherwise, b, depth - 1));
  }
  return operation(Op::Eq, a, b);
}

Expr Pool::less(Expr a, Expr b) { return a == b ? kFalse : operation(Op::Lt, a, b); }

Expr Pool::arithmetic(Op op, Expr a, Expr b) {
  constexpr Expr kZero = kFalse;
  constexpr Expr kOne = kTrue;
  if (op != Op::Sub && op != Op::Div && op != Op::Mod && a < b) std::swap(a, b);
  if ((op == Op::Add || op == Op::Sub) && b == kZero) return a;
  if ((op == Op::Mul || op == Op::Div) && b == kOne) return a;
  if (op == Op::Sub && a == b) return kZero;
  if (op == Op::Min || op == Op::Max) {
    if (a == b || range(a).hi <= range(b).lo) return op == Op::Min ? a : b;
    if (range(b).hi <= range(a).lo) return op == Op::Min ? b : a;
  }
  return operation(op, a, b);
}

Expr Pool::choose(Expr condition, Expr then, Expr otherwise) {
  if (condition <= kTrue) return condition == kTrue ? then : otherwise;
  if (nodes_[condition].op == Op::Not) {
    condition = nodes_[condition].operands[0];
    std::swap(then, otherwise);
  }
  if (nodes_[then].op == Op::Ite && nodes_[then].operands[0] == condition) then = nodes_[then].operands[1];
  if (nodes_[otherwise].op == Op::Ite && nodes_[otherwise].operands[0] == condition) {
    otherwise = nodes_[otherwise].operands[2];
  }
  if (then == otherwise) return then;
  if (then <= kTrue && is_boolean(otherwise)) {
    return then == kTrue ? either(condition, otherwise) : both(negate(condition), otherwise);
  }
  if (otherwise <= kTrue && is_boolean(then)) {
    return otherwise == kTrue ? either(negate(condition), then) : both(condition, then);
  }
  return operation(Op::Ite, condition, then, otherwise);
}

std::vector<Expr> Pool::closure(std::span<const Expr> roots) const {
  std::priority_queue<Expr> pending(roots.begin(), roots.end());
  std::vector<Expr> found;
  while (!pending.empty()) {
    const Expr expr = pending.top();
    pending.pop();
    if (!found.empty() && found.back() == expr) continue;
    found.push_back(expr);
    for (int i = 0; i < arity(nodes_[expr].op); ++i) pending.push(nodes_[expr].operands[i]);
  }
  std::ranges::reverse(found);
  return found;
}

std::vector<int> Pool::reads(std::span<const Expr> roots, Op when) const {
  std::vector<int> slots;
  for (const Expr expr : closure(roots)) {
    if (nodes_[expr].op == when) slots.push_back(nodes_[expr].slot);
  }
  std::ranges::sort(slots);
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  return slots;
}

std::vector<Expr> Pool::conjuncts(Expr root) const {
  std::vector<Expr> found;
  std::unordered_set<Expr> seen;
  for (std::vector<Expr> pending{root}; !pending.empty();) {
    const Expr expr = pending.back();
    pending.pop_back();
    if (!seen.insert(expr).second) continue;
    if (nodes_[expr].op == Op::And) {
      pending.insert(pending.end(), {nodes_[expr].operands[1], nodes_[expr].operands[0]});
    } else {
      found.push_back(expr);
    }
  }
  return found;
}

// No slot holds `unbounded` and no arithmetic sees it, so it can only be a constant under some choices.
SplitDuration split_duration(Pool& pool, Expr duration) {
  return fold<SplitDuration>(pool, [&](Expr expr, const Node& node, const auto& operand) -> SplitDuration {
    if (node.range.hi < kUnbounded) return {kFalse, expr};
    if (node.op != Op::Ite) return {kTrue, pool.constant(0)};
    const Expr condition = node.operands[0];
    return {pool.choose(condition, operand(1).unbounded, operand(2).unbounded),
            pool.choose(condition, operand(1).finite, operand(2).finite)};
  })(duration);
}

}  // namespace kr::core
