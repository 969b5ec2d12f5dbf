// Computing a value for each node of an expression, once, and without recursion: the graph can be very deep.
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "core/expr.hpp"

namespace kr::core {

// `visit(expr, node, operand)` gives a node's value, where `operand(i)` is that of its i-th operand.
template <class T, class Visit>
auto fold(const Pool& pool, Visit visit) {
  return [&pool, visit, done = std::unordered_map<Expr, T>()](Expr root) mutable -> T {
    for (std::vector<Expr> pending{root}; !pending.empty();) {
      const Expr expr = pending.back();
      if (done.contains(expr)) {
        pending.pop_back();
        continue;
      }
      const Node node = pool[expr];  // A copy, since `visit` may add to the pool.
      for (int i = 0; i < arity(node.op); ++i) {
        if (!done.contains(node.operands[i])) pending.push_back(node.operands[i]);
      }
      if (pending.back() != expr) continue;
      done.emplace(expr, visit(expr, node, [&](int i) -> const T& { return done.at(node.operands[i]); }));
    }
    return done.at(root);
  };
}

using State = std::vector<Int>;
using Evaluator = std::function<Int(Expr)>;
using Rewriter = std::function<Expr(Expr)>;

// Each of these refers to its arguments, and remembers what it has worked out. A leaf is a slot: an unknown is left as
// it is, and cannot be evaluated.
Evaluator evaluator(const Pool& pool, const State& state, const State& old);
inline Evaluator evaluator(const Pool& pool, const State& state) { return evaluator(pool, state, state); }
std::function<Range(Expr)> bounder(const Pool& pool, std::function<Range(const Node& leaf)> bound);
Rewriter rewriter(Pool& pool, std::function<Expr(const Node& leaf)> replace);

}  // namespace kr::core
