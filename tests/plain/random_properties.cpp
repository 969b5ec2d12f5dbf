#include "plain/random_properties.hpp"

#include "plain/evaluator.hpp"

namespace plain {
namespace {

class RandomProperty {
 public:
  RandomProperty(const Model& model, Dice& dice, RandomExpressions& expressions, const Aim& aim)
      : model_(model),
        aim_(aim),
        dice_(dice),
        expressions_(expressions),
        scope_{.readable = model.variables, .functions = model.functions, .careless = aim.careless} {
    for (auto i = dice.pick<Number>({0, 1, 2, 2, 3}); i > 0; --i) {
      const Type type = expressions.domain();
      if (type->kind != Kind::Symmetric && !dice.one_in(4)) continue;
      bound_.push_back(expressions.bind(scope_, type));
      binding_.push_back(expressions.constant(type));
      // The manual leaves open whether a trigger is evaluated for bindings that short-circuiting skips.
      if (type->kind != Kind::Symmetric) {
        scope_.careless = false;
        scope_.functions.clear();
      }
    }
  }

  Expr draw() {
    const Shape shape = aim_.shape;
    if (shape == Shape::Reachable) return over_bound(Op::Exists, conjunction(dice_.between(2, 5)));
    if (shape == Shape::Never) {
      const Expr bad = conjunction(dice_.between(2, 5));
      return dice_.one_in(2) ? negation(over_bound(Op::Exists, bad)) : over_bound(Op::Forall, negation(bad));
    }
    Expr consequence = shape == Shape::Step ? change() : expressions_.condition(scope_, 1);
    if (shape == Shape::Step && dice_.one_in(4)) return over_bound(Op::Forall, consequence);
    Expr trigger = conjunction(dice_.between(1, 4));
    if (shape == Shape::Step && dice_.one_in(2)) trigger = binary(old(landmark()), Op::And, trigger);
    return over_bound(Op::Forall, binary(trigger, Op::Implies, consequence));
  }

 private:
  [[nodiscard]] Expr over_bound(Op op, const Expr& body) const {
    return bound_.empty() ? body : quantify(op, bound_, body);
  }

  [[nodiscard]] bool holds_in(const Cells& state, const Expr& condition) const {
    Evaluator evaluator(model_);
    evaluator.enter(state);
    evaluator.bind(bound_, binding_);
    try {
      return evaluator.test(condition);
    } catch (const Fault&) {
      return false;
    }
  }

  Expr landmark() {
    constexpr int kAttempts = 5;
    for (int attempt = 1;; ++attempt) {
      Expr condition = expressions_.condition(scope_, dice_.one_in(3) ? 2 : 0);
      const bool at_goal = holds_in(aim_.goal, condition);
      if (at_goal == holds_in(aim_.start, condition) && attempt < kAttempts) continue;
      if (at_goal != dice_.one_in(aim_.astray ? 3 : 20)) return condition;
      return condition.op == Op::Not ? condition.operands[0] : negation(condition);
    }
  }

  Expr conjunction(Number length) {
    std::vector<Expr> parts;
    for (Number i = 0; i < length; ++i) parts.push_back(landmark());
    return all_of(parts);
  }

  Expr change() {
    const std::optional<Expr> place = expressions_.source(scope_, is_scalar);
    if (!place || dice_.one_in(4)) return old(expressions_.condition(scope_, 1));
    return binary(*place, is_counter(place->type) ? Op::AtLeast : Op::Equal, old(*place));
  }

  const Model& model_;
  const Aim& aim_;
  Dice& dice_;
  RandomExpressions& expressions_;
  Scope scope_;
  std::vector<Symbol> bound_;
  Cells binding_;
};

}  // namespace

Property draw_property(const Model& model, Dice& dice, RandomExpressions& expressions, const Aim& aim) {
  const Expr condition = RandomProperty(model, dice, expressions, aim).draw();
  const Claim claim = aim.shape == Shape::Reachable ? Claim::Reachable : Claim::Invariant;
  return {expressions.fresh_name("claim"), claim, condition};
}

}  // namespace plain
