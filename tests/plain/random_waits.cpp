#include "plain/random_waits.hpp"

#include <algorithm>

namespace plain {
namespace {

Expr draw_wait(const Scope& scope, Dice& dice, RandomExpressions& expressions, Number shortest) {
  Expr fixed = seconds(dice.between(shortest, kLongestDrawnWait));
  switch (dice.below(12)) {
    case 0: return seconds(kForever);
    case 1:
    case 2: {
      const Expr other = seconds(dice.one_in(3) ? kForever : dice.between(shortest, kLongestDrawnWait));
      return choose(expressions.condition(scope, 0), fixed, other);
    }
    case 3: {
      Scope careful = scope;
      careful.careless = false;
      const Expr count = expressions.number(careful, 0);
      return binary(expressions.fitted(careful, count, range(shortest, kLongestDrawnWait)), Op::Multiply, seconds(1));
    }
    default: return fixed;
  }
}

}  // namespace

void draw_waits(Action& action, const Scope& scope, Dice& dice, RandomExpressions& expressions, const Traits& traits) {
  if (!traits.timed) {
    if (dice.one_in(40)) action.after = seconds(kForever);
    return;
  }
  switch (dice.below(7)) {
    case 0:
    case 1: action.after = draw_wait(scope, dice, expressions, 1); break;
    case 2: action.within = draw_wait(scope, dice, expressions, 0); break;
    case 3: action.within = seconds(dice.below(2)); break;
    case 4: {
      action.after = draw_wait(scope, dice, expressions, 0);
      const Number least = std::min(action.after->number, kLongestDrawnWait);
      action.within = draw_wait(scope, dice, expressions, traits.careless ? 0 : least);
      break;
    }
    default: break;
  }
}

}  // namespace plain
