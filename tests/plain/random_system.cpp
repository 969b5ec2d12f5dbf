#include "plain/random_system.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "plain/random_statements.hpp"
#include "plain/random_waits.hpp"
#include "plain/samples.hpp"

namespace plain {
namespace {

// About how many values a variable of this type takes; it only steers the size of the model.
Number potential(const Type& type) {
  constexpr Number kPlenty = 1'000'000;
  Number product = 1;
  for (const Type& leaf : leaves_of(type)) {
    product = std::min(kPlenty, product * (is_wide(leaf) ? 2 : std::ssize(values_of(leaf))));
  }
  return product;
}

void collect_symmetric(const Type& type, std::vector<Type>& found) {
  if (!type) return;
  if (type->kind == Kind::Symmetric) found.push_back(type);
  collect_symmetric(type->index, found);
  collect_symmetric(type->element, found);
  for (const Type& part : type->fields) collect_symmetric(part, found);
}

class RandomSystem {
 public:
  RandomSystem(Model& model, Dice& dice, RandomExpressions& expressions, const Traits& traits)
      : model_(model), dice_(dice), expressions_(expressions), statements_(model, dice, expressions), traits_(traits) {}

  void draw() {
    if (traits_.race) {
      start_from_race();
    } else {
      draw_types();
      draw_globals();
    }
    if (traits_.wide) draw_wide_variable();
    scope_.readable = model_.variables;
    std::copy_if(model_.variables.begin(), model_.variables.end(), std::back_inserter(scope_.writable),
                 [](const Symbol& variable) { return variable->actor.empty(); });
    scope_.careless = traits_.careless;
    scope_.can_limit = traits_.limited;
    for (Number i = dice_.below(4); i > 0; --i) {
      FunctionData function = dice_.one_in(3) ? statements_.procedure(scope_) : statements_.function(scope_);
      scope_.functions.push_back(add_function(model_, std::move(function)));
    }
    for (Number i = traits_.race ? 1 : dice_.between(2, 3); i > 0; --i) model_.actors.push_back(actor());
  }

 private:
  void start_from_race() {
    model_ = taint_delay({.delay = dice_.between(1, kLongestDrawnWait),
                          .scheduler_lag = dice_.one_in(8) ? kForever : dice_.below(2),
                          .bind_latency = dice_.below(2),
                          .autoscaler_lag = dice_.below(2),
                          .nodes = dice_.between(1, 2),
                          .pods = dice_.between(1, 2)});
    add_variable(model_, expressions_.fresh_name("v"), range(0, dice_.between(1, 2)));
  }

  void draw_types() {
    const auto symmetric_types = dice_.pick<Number>({0, 1, 1, 2, 2, 2});
    if (symmetric_types > 0) add_type(model_, symmetric("Node", dice_.between(2, 3)));
    if (symmetric_types > 1) add_type(model_, symmetric("Pod", dice_.one_in(3) ? 3 : 2));
    std::vector<std::string> labels{"Idle", "Busy", "Done", "Lost", "Gone"};
    labels.resize(dice_.between(2, 5));
    add_type(model_, enumeration("Phase", labels));
    for (const char* name : {"Slot", "Level"}) {
      const auto low = dice_.pick<Number>({-3, -1, 0, 0, 0, 1});
      add_type(model_, range(low, low + dice_.between(1, 3), name));
    }
    const Type first = scalar();
    const Type second = dice_.one_in(4) ? array_of(expressions_.domain(), boolean()) : scalar();
    add_type(model_, structure("Item", {"first", "second"}, {first, second}));
  }

  Type scalar() {
    Type type = expressions_.domain();
    if (dice_.one_in(3) && type->kind != Kind::Bool) return optional_of(type);
    if (dice_.one_in(4)) return boolean();
    if (dice_.one_in(3)) return dice_.pick(expressions_.types_of(Kind::Enum));
    if (type->kind != Kind::Symmetric && dice_.one_in(2)) return type;
    const Number low = dice_.between(-2, 1);
    return range(low, low + dice_.between(1, 4));
  }

  Type variable_type() {
    const Type index = expressions_.domain();
    const Type other = expressions_.domain();
    Type item = expressions_.types_of(Kind::Struct).at(0);
    switch (dice_.below(10)) {
      case 0: return item;
      case 1: return array_of(index, item);
      case 2: return array_of(index, array_of(other, boolean()));
      case 3: return array_of(index, other->kind == Kind::Bool ? other : optional_of(other));
      case 4:
      case 5:
      case 6: return array_of(index, scalar());
      default: return scalar();
    }
  }

  Symbol variable(const Type& type, const Actor* owner = nullptr) {
    Type leaf = type;
    while (leaf->kind == Kind::Array) leaf = leaf->element;
    std::optional<Number> fill;
    if (is_scalar(leaf) && dice_.one_in(4)) fill = expressions_.constant(leaf);
    return add_variable(model_, expressions_.fresh_name("v"), type, owner, fill);
  }

  void draw_globals() {
    Number room = traits_.timed ? 600 : 10'000;
    if (traits_.wide) room /= 4;
    const auto offer = [&](const Type& type) {
      if (potential(type) > room) return;
      room /= potential(type);
      variable(type);
    };
    // Members that point at each other are where sorting by signatures leaves ties.
    const std::vector<Type> members = expressions_.types_of(Kind::Symmetric);
    if (!members.empty() && dice_.one_in(3)) {
      if (dice_.one_in(3)) offer(array_of(members.front(), optional_of(members.front())));
      offer(array_of(members.back(), optional_of(members.front())));
      if (members.size() > 1) offer(array_of(members.front(), optional_of(members.back())));
    }
    for (int i = 0; i < 6; ++i) offer(variable_type());
  }

  void draw_wide_variable() {
    const Number high = (Number{1} << dice_.between(20, 45)) - dice_.between(0, 3);
    const Type wide = add_type(model_, range(dice_.one_in(2) ? -high : 0, high, "Wide"));
    variable(array_of(expressions_.domain(), wide));
    if (dice_.one_in(2)) variable(wide);
  }

  // A guard and a write that move one place through its values in turn, as a protocol's stages do. Wholly random
  // steps would reach everything in two or three moves.
  void advance(Scope& scope, std::vector<Expr>& guard, Block& body) {
    const std::optional<Expr> place = expressions_.target(scope, is_scalar);
    if (!place) return;
    const Type& type = place->type;
    const Number turn = turns_[type]++;
    if (type->kind == Kind::Optional) {
      const bool occupied = turn % 2 == 1;
      guard.push_back(occupied ? is_not(*place, kNone) : is(*place, kNone));
      if (occupied) scope.present.push_back(*place);
      const std::optional<Expr> content = expressions_.value(scope, type->element, 0);
      body.push_back(content && (!occupied || dice_.one_in(2)) ? assign(*place, *content) : set(*place, kNone));
    } else if (is_wide(type)) {
      body.push_back(set(*place, turn % 2 == 0 ? type->high : expressions_.constant(type)));
    } else if (is_counter(type) && turn % 3 != 2) {
      guard.push_back(binary(*place, Op::Less, integer(type->high)));
      body.push_back({Do::Increase, {*place, integer(1)}});
    } else {
      const Number stages = type->high - type->low + 1;
      guard.push_back(is(*place, type->low + turn % stages));
      body.push_back(set(*place, type->low + (turn + 1) % stages));
    }
  }

  // Parameters mostly range over the members that the state is indexed by, or little of it could be named.
  std::vector<Symbol> parameters(Scope& scope, Number most) {
    std::vector<Type> members;
    for (const Symbol& symbol : scope.writable) collect_symmetric(symbol->type, members);
    std::vector<Symbol> symbols;
    for (auto i = dice_.pick<Number>({0, 1, 1, most, most}); i > 0; --i) {
      Type type = members.empty() || dice_.one_in(4) ? expressions_.domain() : dice_.pick(members);
      if (type->kind != Kind::Bool && dice_.one_in(12)) type = optional_of(type);
      symbols.push_back(expressions_.bind(scope, type));
    }
    return symbols;
  }

  Action action(Scope scope) {
    Action result{expressions_.fresh_name("act")};
    result.parameters = parameters(scope, scope.bound.empty() ? 2 : 1);
    std::vector<Expr> guard;
    Block progress;
    if (!dice_.one_in(6)) advance(scope, guard, progress);
    if (guard.empty() || dice_.one_in(2)) guard.push_back(expressions_.condition(scope, dice_.one_in(3) ? 2 : 1));
    result.guard = all_of(guard);
    draw_waits(result, scope, dice_, expressions_, traits_);
    result.body = statements_.block(scope, dice_.between(progress.empty() ? 1 : 0, 2), 2);
    result.body.insert(result.body.end(), progress.begin(), progress.end());
    return result;
  }

  Process process(Scope scope) {
    Process result{{}, {expressions_.fresh_name("proc")}, {}};
    if (scope.bound.empty() && dice_.one_in(2)) result.index = {expressions_.bind(scope, expressions_.domain())};
    result.start.parameters = parameters(scope, 1);
    if (!dice_.one_in(5)) result.start.guard = expressions_.condition(scope, 1);
    if (dice_.one_in(4)) draw_waits(result.start, scope, dice_, expressions_, traits_);
    scope.can_stop = true;
    if (dice_.one_in(2)) result.start.body.push_back(statements_.declaration(scope));
    if (dice_.one_in(4)) {
      for (Statement& statement : statements_.block(scope, 1, 1)) result.start.body.push_back(std::move(statement));
    }
    for (Number i = dice_.between(1, 3); i > 0; --i) {
      Scope inner = scope;
      Action& step = result.steps.emplace_back(Action{expressions_.fresh_name("stage")});
      if (dice_.one_in(5)) step.guard = expressions_.condition(inner, 1);
      draw_waits(step, inner, dice_, expressions_, traits_);
      step.body = statements_.block(inner, dice_.between(1, 2), 1);
    }
    return result;
  }

  void draw_watch(Actor& actor, Scope& scope) {
    Scope sources{.readable = scope_.writable, .bound = scope.bound};
    const bool whole = dice_.one_in(2);
    const auto affordable = [&](const Type& type) { return is_scalar(type) || (whole && potential(type) <= 16); };
    std::optional<Expr> source = expressions_.source(sources, affordable, 0);
    if (!source || dice_.one_in(5)) source = expressions_.condition(sources, 1);
    std::optional<Expr> deadline;
    if (traits_.timed && !dice_.one_in(5)) deadline = seconds(dice_.below(3));
    const Symbol cache = add_watch(model_, actor, expressions_.fresh_name("cache"), *source, deadline);
    scope.readable.insert(scope.readable.end(), 3, cache);
    scope_.readable.push_back(cache);
  }

  Actor actor() {
    Actor result{expressions_.fresh_name("actor")};
    result.environment = dice_.one_in(4);
    Scope scope = scope_;
    scope.actor = &result;
    if (dice_.one_in(3)) result.index = {expressions_.bind(scope, expressions_.domain())};
    if (!traits_.race && dice_.one_in(3)) {
      const Symbol symbol = variable(scalar(), &result);
      scope.readable.push_back(symbol);
      scope.writable.push_back(symbol);
      scope_.readable.push_back(symbol);
    }
    if (!traits_.race && !result.environment && dice_.one_in(3)) draw_watch(result, scope);
    if (!traits_.race && dice_.one_in(3)) result.processes.push_back(process(scope));
    const Number most = traits_.race || !result.processes.empty() ? 2 : 3;
    for (Number i = dice_.between(1, most); i > 0; --i) result.actions.push_back(action(scope));
    return result;
  }

  Model& model_;
  Dice& dice_;
  RandomExpressions& expressions_;
  RandomStatements statements_;
  Traits traits_;
  Scope scope_;
  std::map<Type, Number> turns_;
};

}  // namespace

void draw_system(Model& model, Dice& dice, RandomExpressions& expressions, const Traits& traits) {
  RandomSystem(model, dice, expressions, traits).draw();
}

}  // namespace plain
