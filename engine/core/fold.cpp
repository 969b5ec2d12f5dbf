#include "core/fold.hpp"

namespace kr::core {

std::function<Range(Expr)> bounder(const Pool& pool, std::function<Range(const Node& leaf)> bound) {
  return fold<Range>(pool, [bound = std::move(bound)](Expr, const Node& node, const auto& operand) {
    const int count = arity(node.op);
    if (count == 0) return node.op < Op::Slot ? node.range : bound(node);
    return apply(node.op, operand(0), count > 1 ? operand(1) : Range{}, count > 2 ? operand(2) : Range{});
  });
}

Evaluator evaluator(const Pool& pool, const State& state, const State& old) {
  auto bounds = bounder(pool, [&state, &old](const Node& leaf) {
    const Int value = (leaf.op == Op::Old ? old : state)[leaf.slot];
    return Range{value, value};
  });
  return [bounds = std::move(bounds)](Expr expr) { return bounds(expr).lo; };
}

Rewriter rewriter(Pool& pool, std::function<Expr(const Node& leaf)> replace) {
  return fold<Expr>(pool, [&pool, replace = std::move(replace)](Expr expr, const Node& node, const auto& operand) {
    const int count = arity(node.op);
    if (count == 0) return node.op < Op::Slot ? expr : replace(node);
    const std::array<Expr, 3> operands{operand(0), count > 1 ? operand(1) : 0, count > 2 ? operand(2) : 0};
    return operands == node.operands ? expr : pool.make(node.op, operands[0], operands[1], operands[2]);
  });
}

}  // namespace kr::core
