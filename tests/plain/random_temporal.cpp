#include "plain/random_temporal.hpp"

namespace plain {
namespace {

class RandomTemporal {
 public:
  RandomTemporal(const Model& model, Dice& dice, RandomExpressions& expressions, Claim claim)
      : model_(model),
        dice_(dice),
        expressions_(expressions),
        scope_{.readable = model.variables},
        property_{expressions.fresh_name("claim"), claim, truth(true)} {}

  Property draw() {
    const Claim claim = property_.claim;
    if (claim == Claim::Rate) {
      draw_rate();
      return property_;
    }
    if (dice_.one_in(3)) bind(property_.parameters);
    if (claim != Claim::Deadline && dice_.one_in(4)) property_.assumption = condition();
    if (dice_.one_in(property_.parameters.empty() ? 2 : 5)) bind(property_.quantified);
    if (claim == Claim::LeadsTo || claim == Claim::Deadline) property_.trigger = condition();
    if (claim == Claim::EventuallyAlways && dice_.one_in(2)) {
      property_.condition = negation(change());
    } else {
      property_.condition = property_.trigger && dice_.one_in(4) ? negation(*property_.trigger) : condition();
    }
    return property_;
  }

 private:
  void bind(std::vector<Symbol>& symbols) { symbols.push_back(expressions_.bind(scope_, expressions_.domain())); }

  Expr condition() {
    Expr first = expressions_.condition(scope_, dice_.one_in(3) ? 1 : 0);
    if (!dice_.one_in(3)) return first;
    const Op op = dice_.one_in(2) ? Op::And : Op::Or;
    return binary(first, op, expressions_.condition(scope_, 0));
  }

  Expr change() {
    const std::optional<Expr> place = expressions_.source(scope_, is_scalar);
    if (place && dice_.one_in(2))
      return binary(*place, is_counter(place->type) ? Op::Greater : Op::Unequal, old(*place));
    const Expr before = condition();
    return binary(old(before), Op::And, dice_.one_in(3) ? condition() : negation(before));
  }

  void draw_rate() {
    property_.window = dice_.between(0, 8);
    const Actor& actor = model_.actors[dice_.below(std::ssize(model_.actors))];
    if (actor.actions.empty() || dice_.one_in(3)) {
      if (dice_.one_in(2)) bind(property_.parameters);
      property_.condition = change();
      return;
    }
    const Action action = dice_.pick(actor.actions);
    property_.action = actor.name + "." + action.name;
    if (actor.index.empty() && !dice_.one_in(3)) property_.parameters = action.parameters;
  }

  const Model& model_;
  Dice& dice_;
  RandomExpressions& expressions_;
  Scope scope_;
  Property property_;
};

}  // namespace

Property draw_temporal(const Model& model, Dice& dice, RandomExpressions& expressions, Claim claim) {
  return RandomTemporal(model, dice, expressions, claim).draw();
}

}  // namespace plain
