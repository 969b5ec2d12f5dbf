#include "plain/random_protocol.hpp"

#include <utility>

#include "plain/random_statements.hpp"
#include "plain/random_waits.hpp"

namespace plain {
namespace {

class RandomProtocol {
 public:
  RandomProtocol(Model& model, Dice& dice, RandomExpressions& expressions, const Traits& traits)
      : model_(model), dice_(dice), expressions_(expressions), statements_(model, dice, expressions), traits_(traits) {}

  void draw() {
    const Type slot = add_type(model_, range(0, 1, "Slot"));
    member_ = dice_.one_in(4) ? slot : add_type(model_, symmetric("Node", dice_.one_in(4) ? 3 : 2));
    std::vector<std::string> labels{"Idle", "Busy", "Done", "Lost"};
    labels.resize(dice_.between(2, 4));
    phase_ = add_type(model_, enumeration("Phase", labels));
    const std::vector<Type> shared{
        boolean(), boolean(), range(0, 2), range(0, 3), optional_of(member_), array_of(member_, boolean())};
    for (Number i = dice_.between(1, 2); i > 0; --i)
      add_variable(model_, expressions_.fresh_name("v"), dice_.pick(shared));
    scope_ = {.readable = model_.variables,
              .writable = model_.variables,
              .careless = traits_.careless,
              .can_limit = traits_.limited};
    const Number actors = dice_.between(1, 3);
    for (Number i = 0; i < actors; ++i) model_.actors.push_back(actor(i == 0));
  }

 private:
  Action action(Scope& scope, std::vector<Expr> guard, Block body) {
    Action result{expressions_.fresh_name("act")};
    if (dice_.one_in(2)) guard.push_back(expressions_.condition(scope, dice_.one_in(4) ? 1 : 0));
    if (!guard.empty()) result.guard = all_of(guard);
    draw_waits(result, scope, dice_, expressions_, traits_);
    if (traits_.timed && !result.within && dice_.one_in(3)) result.within = result.after.value_or(seconds(1));
    if (body.empty() || dice_.one_in(2)) result.body = statements_.block(scope, 1, traits_.limited ? 1 : 0);
    result.body.insert(result.body.end(), body.begin(), body.end());
    return result;
  }

  // A move from each stage to the next, perhaps but for the last, and some short cuts. The stages are the actor's, or
  // each member has its own and is the argument of its actions.
  void add_stages(Actor& actor, Scope& scope, bool for_each_member) {
    const Type type = for_each_member ? array_of(member_, phase_) : phase_;
    const Symbol variable = add_variable(model_, expressions_.fresh_name("stage"), type, &actor);
    scope_.readable.push_back(variable);
    const auto add_move = [&](Number from, Number to) {
      Scope inner = scope;
      std::vector<Symbol> parameters;
      if (for_each_member) parameters.push_back(expressions_.bind(inner, member_));
      const Expr stage = for_each_member ? at(named(variable), named(parameters[0])) : own(actor, variable);
      actor.actions.push_back(action(inner, {is(stage, from)}, {set(stage, to)}));
      actor.actions.back().parameters = parameters;
    };
    for (Number from = 0; from < phase_->high; ++from) add_move(from, from + 1);
    if (!dice_.one_in(4)) add_move(phase_->high, dice_.one_in(3) ? 1 : 0);
    for (Number i = dice_.below(3); i > 0; --i) {
      const Number from = expressions_.constant(phase_);
      add_move(from, expressions_.constant(phase_));
    }
  }

  void add_process(Actor& actor, Scope scope) {
    Process& process = actor.processes.emplace_back(Process{{}, action(scope, {}, {}), {}});
    scope.can_stop = true;
    for (Number i = dice_.between(1, 2); i > 0; --i) process.steps.push_back(action(scope, {}, {}));
  }

  // Keeps changing one variable, so that what reads it is enabled now and then but never for good.
  void add_flicker(Actor& actor, Scope scope) {
    std::vector<Symbol> parameters;
    if (actor.index.empty() && dice_.one_in(2)) parameters.push_back(expressions_.bind(scope, member_));
    Block body;
    if (const auto place = expressions_.target(scope, is_scalar); place && place->type->kind == Kind::Bool) {
      body.push_back(assign(*place, negation(*place)));
    } else if (place && is_counter(place->type)) {
      const Expr next = binary(*place, Op::Add, integer(1));
      body.push_back(assign(*place, binary(next, Op::Remainder, integer(place->type->high + 1))));
    }
    actor.actions.push_back(action(scope, {}, std::move(body)));
    actor.actions.back().parameters = parameters;
  }

  void add_cache(Actor& actor, Scope& scope) {
    const std::optional<Expr> source =
        expressions_.source({.readable = scope_.readable, .bound = scope.bound}, is_scalar, 0);
    if (!source) return;
    std::optional<Expr> deadline;
    if (traits_.timed && !dice_.one_in(3)) deadline = seconds(dice_.below(3));
    const Symbol cache = add_watch(model_, actor, expressions_.fresh_name("cache"), *source, deadline);
    scope.readable.insert(scope.readable.end(), 2, cache);
  }

  Actor actor(bool first) {
    Actor result{expressions_.fresh_name("actor")};
    result.environment = !first && dice_.one_in(3);
    Scope scope = scope_;
    scope.actor = &result;
    if (dice_.one_in(3)) result.index = {expressions_.bind(scope, member_)};
    if (!result.environment && dice_.one_in(4)) add_cache(result, scope);
    if (first || dice_.one_in(4)) {
      add_stages(result, scope, result.index.empty() && dice_.one_in(3));
    } else if (dice_.one_in(4)) {
      add_process(result, scope);
    } else {
      for (Number i = dice_.between(1, 2); i > 0; --i) add_flicker(result, scope);
    }
    return result;
  }

  Model& model_;
  Dice& dice_;
  RandomExpressions& expressions_;
  RandomStatements statements_;
  Traits traits_;
  Scope scope_;
  Type member_;
  Type phase_;
};

}  // namespace

void draw_protocol(Model& model, Dice& dice, RandomExpressions& expressions, const Traits& traits) {
  RandomProtocol(model, dice, expressions, traits).draw();
}

void draw_fairness(Model& model, Dice& dice) {
  const Number odds = dice.between(1, 4);
  const auto strengthen = [&](std::vector<Action>& actions) {
    for (Action& action : actions) action.strong = !action.after && dice.one_in(odds);
  };
  for (Actor& actor : model.actors) {
    if (actor.environment) continue;
    strengthen(actor.actions);
    for (Process& process : actor.processes) strengthen(process.steps);
  }
}

}  // namespace plain
