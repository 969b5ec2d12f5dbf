#include "proof/solve/tracer.hpp"

#include "core/fold.hpp"

namespace kr::solve {
namespace {

using core::Op;

class Operation {
 public:
  Operation(const Point& point, const Traced& a, const Traced& b)
      : point_(point), a_(a.form), b_(b.form), where_(a.where) {
    where_.insert(b.where.begin(), b.where.end());
  }

  Traced result(Op op) {
    Linear form = form_of(op);
    return {std::move(form), std::move(where_)};
  }

 private:
  Linear form_of(Op op) {
    switch (op) {
      case Op::Add: return a_ + b_;
      case Op::Sub: return a_ - b_;
      case Op::Mul: return a_.terms.empty() ? b_ * a_.constant : a_ * fixed(b_);
      case Op::Div: return Linear::number(quotient());
      case Op::Mod: return fixed(b_) == 0 ? Linear() : a_ - Linear::number(fixed(b_)) * quotient();
      case Op::Lt: return Linear::number(holds(below(a_, b_)) ? 1 : 0);
      case Op::Eq: return Linear::number(is_equal() ? 1 : 0);
      case Op::Min: return is_no_more() ? a_ : b_;
      default: return is_no_more() ? b_ : a_;
    }
  }

  void require(const Linear& form) {
    if (!form.terms.empty()) where_.insert(form);
  }

  bool holds(const Linear& form) {
    const bool truth = form.at(point_) >= 0;
    require(truth ? form : below(form, {}));
    return truth;
  }

  // Either will do where they are equal.
  bool is_no_more() {
    const bool truth = a_.at(point_) <= b_.at(point_);
    require(truth ? at_most(a_, b_) : at_most(b_, a_));
    return truth;
  }

  bool is_equal() {
    if (a_.at(point_) == b_.at(point_)) return fixed(a_ - b_) == 0;
    return !holds(a_.at(point_) < b_.at(point_) ? below(a_, b_) : below(b_, a_));
  }

  Int fixed(const Linear& form) {
    const Linear value = Linear::number(form.at(point_));
    require(at_most(form, value));
    require(at_most(value, form));
    return value.constant;
  }

  Int quotient() {
    const Int divisor = fixed(b_);
    if (divisor == 0) return 0;
    if (divisor < 0 || a_.at(point_) < 0) return fixed(a_) / divisor;
    const Int whole = a_.at(point_) / divisor;
    require(at_most(Linear::number(whole) * divisor, a_));
    require(below(a_, Linear::number(whole + 1) * divisor));
    return whole;
  }

  const Point& point_;
  const Linear& a_;
  const Linear& b_;
  Polyhedron where_;
};

// One operand may be enough to decide, and then the other does not narrow the result.
Traced connective(bool deciding, const Traced& a, const Traced& b) {
  const bool by_a = a.is_true() == deciding;
  const bool by_b = b.is_true() == deciding;
  if (by_a || by_b) return by_a && (!by_b || a.where.size() <= b.where.size()) ? a : b;
  Traced both = a;
  both.where.insert(b.where.begin(), b.where.end());
  return both;
}

}  // namespace

Traced as_condition(const Traced& value, const Point& point) {
  return value.form.terms.empty() ? value : Operation(point, {}, value).result(Op::Lt);
}

Tracer tracer(const core::Pool& pool, const Point& point, const TracedState& state, const TracedState& old) {
  return core::fold<Traced>(pool,
                            [&point, &state, &old](core::Expr, const core::Node& node, const auto& operand) -> Traced {
                              const auto truth = [&](int i) { return as_condition(operand(i), point); };
                              switch (node.op) {
                                case Op::Const: return {Linear::number(node.range.lo)};
                                case Op::Unknown: return {Linear::variable(node.slot)};
                                case Op::Slot: return state[node.slot];
                                case Op::Old: return old[node.slot];
                                case Op::Not: return {Linear::number(truth(0).is_true() ? 0 : 1), truth(0).where};
                                case Op::And:
                                case Op::Or: return connective(node.op == Op::Or, truth(0), truth(1));
                                case Op::Ite: {
                                  const Traced condition = truth(0);
                                  Traced chosen = operand(condition.is_true() ? 1 : 2);
                                  chosen.where.insert(condition.where.begin(), condition.where.end());
                                  return chosen;
                                }
                                default: return Operation(point, operand(0), operand(1)).result(node.op);
                              }
                            });
}

}  // namespace kr::solve
