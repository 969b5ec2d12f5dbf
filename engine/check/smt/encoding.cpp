#include "check/smt/encoding.hpp"

namespace kr::smt {
namespace {

using core::Op;

z3::expr as_number(const z3::expr& term) {
  return term.is_bool() ? z3::ite(term, term.ctx().int_val(1), term.ctx().int_val(0)) : term;
}
z3::expr as_truth(const z3::expr& term) { return term.is_bool() ? term : term != 0; }

// Z3 rounds so that the remainder is never negative; the language rounds toward zero.
z3::expr quotient(const z3::expr& a, const z3::expr& b) {
  return z3::ite(b == 0, a.ctx().int_val(0), z3::ite(a >= 0, a / b, -(-a / b)));
}

}  // namespace

Encoding::Encoding(const core::Model& model)
    : unknowns_(model.unknowns),
      encoded_(core::fold<z3::expr>(model.pool, [this](core::Expr, const core::Node& node, const auto& operand) {
        std::vector<z3::expr> operands;
        operands.reserve(node.operands.size());
        for (int i = 0; i < arity(node.op); ++i) operands.push_back(operand(i));
        return encode(node, operands);
      })) {}

z3::expr Encoding::encode(const core::Node& node, std::span<const z3::expr> operands) {
  switch (node.op) {
    case Op::Const: return context.int_val(node.range.lo);
    case Op::Unknown: return unknown(node.slot);
    case Op::Slot:
    case Op::Old: return variable(node.slot, node.op);
    case Op::Not: return !as_truth(operands[0]);
    case Op::And: return as_truth(operands[0]) && as_truth(operands[1]);
    case Op::Or: return as_truth(operands[0]) || as_truth(operands[1]);
    case Op::Ite: return z3::ite(as_truth(operands[0]), as_number(operands[1]), as_number(operands[2]));
    default: break;
  }
  const z3::expr a = as_number(operands[0]);
  const z3::expr b = as_number(operands[1]);
  switch (node.op) {
    case Op::Eq: return a == b;
    case Op::Lt: return a < b;
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::Div: return quotient(a, b);
    case Op::Mod: return z3::ite(b == 0, context.int_val(0), a - b * quotient(a, b));
    case Op::Min: return z3::ite(a < b, a, b);
    default: return z3::ite(a < b, b, a);
  }
}

z3::expr Encoding::number(core::Expr expr) { return as_number(encoded_(expr)); }
z3::expr Encoding::truth(core::Expr expr) { return as_truth(encoded_(expr)); }

z3::expr Encoding::variable(int slot, Op when) {
  return context.constant(context.int_symbol(2 * slot + (when == Op::Old ? 1 : 0)), context.int_sort());
}

z3::expr Encoding::unknown(int index) { return context.int_const(unknowns_.at(index).name.c_str()); }

z3::expr Encoding::between(const z3::expr& value, core::Range range) {
  if (range.single()) return value == context.int_val(range.lo);
  return value >= context.int_val(range.lo) && value <= context.int_val(range.hi);
}

// Ctrl-C is for the budget to handle, not for Z3.
z3::solver Encoding::solver() {
  z3::solver solver(context, z3::solver::simple());
  solver.set("ctrl_c", false);
  return solver;
}

void Encoding::assign(z3::model& valuation, int slot, Op when, core::Int value) {
  z3::func_decl name = variable(slot, when).decl();
  z3::expr numeral = context.int_val(value);
  valuation.add_const_interp(name, numeral);
}

z3::model Encoding::valuation(const core::State& state, const core::State& old) {
  z3::model valuation(context);
  for (int slot = 0; slot < std::ssize(state); ++slot) assign(valuation, slot, Op::Slot, state[slot]);
  for (int slot = 0; slot < std::ssize(old); ++slot) assign(valuation, slot, Op::Old, old[slot]);
  return valuation;
}

}  // namespace kr::smt
