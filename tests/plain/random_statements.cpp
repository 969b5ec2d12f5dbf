#include "plain/random_statements.hpp"

#include <utility>

namespace plain {
namespace {

const Symbol& root_of(const Expr& place) {
  return place.op == Op::Name ? place.symbols.front() : root_of(place.operands.front());
}

bool names(const Expr& expr, const Symbol& symbol) { return expr.op == Op::Name && expr.symbols.front() == symbol; }

bool is_indexed_by(const Expr& place, const Symbol& index) {
  if (place.op == Op::Name) return false;
  return (place.op == Op::Index && names(place.operands[1], index)) || is_indexed_by(place.operands[0], index);
}

// For a round of a loop over members: nothing here can fault, and nothing is read that is not named outright.
Scope cautious(Scope scope) {
  scope.present.clear();
  scope.functions.clear();
  scope.careless = false;
  return scope;
}

Scope without(Scope scope, const Symbol& symbol) {
  std::erase(scope.readable, symbol);
  return scope;
}

// A place whose indices read no variable, so that it is the same cell whatever a loop writes.
std::optional<Expr> fixed_target(RandomExpressions& expressions, Scope scope) {
  scope.readable.clear();
  return expressions.target(scope, is_scalar);
}

}  // namespace

RandomStatements::RandomStatements(Model& model, Dice& dice, RandomExpressions& expressions)
    : model_(model), dice_(dice), expressions_(expressions) {}

Block RandomStatements::block(Scope& scope, Number length, int depth) {
  Block statements;
  for (Number i = 0; i < length; ++i) {
    if (i + 1 < length && dice_.one_in(3)) {
      statements.push_back(declaration(scope));
    } else if (auto next = statement(scope, depth)) {
      statements.push_back(std::move(*next));
    }
  }
  return statements;
}

Block RandomStatements::nested(Scope scope, int depth) { return block(scope, dice_.between(1, 2), depth - 1); }

Symbol RandomStatements::variable(Scope& scope, const Type& type) {
  Symbol symbol = add_local(model_, expressions_.fresh_name("t"), type);
  scope.readable.insert(scope.readable.end(), 2, symbol);
  scope.writable.push_back(symbol);
  return symbol;
}

Statement RandomStatements::declaration(Scope& scope) {
  const bool whole = dice_.one_in(5);
  const std::optional<Expr> place =
      expressions_.source(scope, [&](const Type& type) { return whole || is_scalar(type); });
  if (place && place->type->kind != Kind::Symmetric && dice_.one_in(3)) {
    return {.what = Do::Var, .operands = {*place}, .symbol = variable(scope, place->type)};
  }
  Expr value = place && !dice_.one_in(3) ? *place : expressions_.condition(scope, 1);
  if (dice_.one_in(6)) value = expressions_.fitted(scope, expressions_.number(scope, 2), range(-1, 2));
  const Symbol symbol = expressions_.bind(scope, value.type);
  scope.readable.push_back(symbol);
  return {.what = Do::Let, .operands = {value}, .symbol = symbol};
}

std::optional<Statement> RandomStatements::assignment(const Scope& scope, const RandomExpressions::Filter& wanted) {
  constexpr int kAttempts = 4;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const std::optional<Expr> target = expressions_.target(scope, wanted);
    const std::optional<Expr> value = target ? expressions_.value(scope, target->type, 2) : std::nullopt;
    if (value && !alike(*target, *value)) return assign(*target, *value);
  }
  return std::nullopt;
}

std::optional<Statement> RandomStatements::adjustment(const Scope& scope) {
  const std::optional<Expr> counter = expressions_.target(scope, is_counter);
  if (!counter) return assignment(scope, is_scalar);
  const bool up = !dice_.one_in(3);
  const Statement change{up ? Do::Increase : Do::Decrease, {*counter, integer(1)}};
  if (scope.careless && dice_.one_in(2)) return change;
  const Expr has_room = is_not(*counter, up ? counter->type->high : counter->type->low);
  return when(has_room, {change}, scope.can_limit ? Block{{Do::Limit}} : Block{});
}

Statement RandomStatements::branch(const Scope& scope, int depth) {
  const auto pointer = expressions_.source(scope, [](const Type& type) { return type->kind == Kind::Optional; });
  const bool follows = pointer && dice_.one_in(2);
  Scope inner = scope;
  if (follows) inner.present.push_back(*pointer);
  const Expr condition = follows ? is_not(*pointer, kNone) : expressions_.condition(scope, 1);
  Block body = nested(inner, depth);
  if (scope.can_stop && dice_.one_in(2)) {
    body.push_back({Do::Stop});
  } else if (scope.can_limit && dice_.one_in(3)) {
    body.push_back({Do::Limit});
  }
  return when(condition, std::move(body), dice_.one_in(2) ? nested(scope, depth) : Block{});
}

// Each round touches only its own part of the one variable that the loop writes.
std::optional<Statement> RandomStatements::own_element(const Scope& scope, const Symbol& round) {
  const std::optional<Expr> target = fixed_target(expressions_, scope);
  if (!target || !is_indexed_by(*target, round)) return std::nullopt;
  const Scope rest = without(scope, root_of(*target));
  const Statement write = assign(*target, expressions_.value(rest, target->type, 1).value());
  return dice_.one_in(3) ? write : when(expressions_.comparison(rest, *target, 0), {write});
}

// Every round updates one cell, in a way that commutes.
std::optional<Statement> RandomStatements::accumulation(const Scope& scope, const Symbol& round) {
  Scope outside = scope;
  std::erase_if(outside.bound, [&](const Expr& expr) { return names(expr, round); });
  const std::optional<Expr> target = fixed_target(expressions_, outside);
  if (!target) return std::nullopt;
  const Scope rest = without(scope, root_of(*target));
  const Expr condition = expressions_.condition(rest, 1);
  const bool rising = dice_.one_in(2);
  if (target->type->kind == Kind::Bool) return assign(*target, binary(*target, rising ? Op::Or : Op::And, condition));
  if (!is_counter(target->type)) return when(condition, {set(*target, expressions_.constant(target->type))});
  const Expr term = expressions_.fitted(rest, expressions_.number(rest, 1), target->type);
  return when(condition, {assign(*target, binary(*target, rising ? Op::Max : Op::Min, term))});
}

std::optional<Statement> RandomStatements::loop(const Scope& scope, int depth) {
  const Type type = expressions_.domain();
  const bool ordered = type->kind != Kind::Symmetric;
  Scope inner = ordered ? scope : cautious(scope);
  Statement result{.what = Do::For, .symbol = expressions_.bind(inner, type)};
  if (ordered) {
    result.body = nested(inner, depth);
    return result;
  }
  std::optional<Statement> round = own_element(inner, result.symbol);
  if (!round) round = accumulation(inner, result.symbol);
  if (!round) return std::nullopt;
  result.body = {*round};
  return result;
}

std::optional<Statement> RandomStatements::statement(Scope& scope, int depth) {
  switch (dice_.below(depth > 0 ? 12 : 7)) {
    case 0: return adjustment(scope);
    case 1: return assignment(scope, [](const Type& type) { return type->kind == Kind::Struct || is_scalar(type); });
    case 2: return assignment(scope, [](const Type&) { return true; });
    case 3: {
      const auto writes = [](const Type& result) { return !result; };
      if (auto effect = expressions_.invocation(scope, writes, 1)) return Statement{Do::Call, {*effect}};
      return adjustment(scope);
    }
    case 7:
    case 8:
    case 9: return branch(scope, depth);
    case 10:
    case 11: return loop(scope, depth);
    default: return assignment(scope, is_scalar);
  }
}

// Declares a local, and counts into it.
Block RandomStatements::counting(Scope& scope) {
  Scope inner = cautious(scope);
  const Symbol round = expressions_.bind(inner, expressions_.domain());
  const Expr condition = expressions_.condition(inner, 0);
  const Symbol total = variable(scope, range(0, std::ssize(values_of(round->type))));
  const Statement count = when(condition, {{Do::Increase, {named(total), integer(1)}}});
  return {{.what = Do::Var, .operands = {integer(0)}, .symbol = total},
          {.what = Do::For, .symbol = round, .body = {count}}};
}

FunctionData RandomStatements::function(Scope scope) {
  scope.writable.clear();
  FunctionData result{expressions_.fresh_name("f"), {}, dice_.one_in(3) ? range(-1, 2) : boolean(), {}};
  for (Number i = dice_.below(3); i > 0; --i)
    result.parameters.push_back(expressions_.bind(scope, expressions_.domain()));
  if (dice_.one_in(3)) result.body = counting(scope);
  const auto answer = [&](const Scope& here) -> Statement {
    if (result.result->kind == Kind::Bool) return {Do::Return, {expressions_.condition(here, 1)}};
    return {Do::Return, {expressions_.fitted(here, expressions_.number(here, 1), result.result)}};
  };
  for (Number i = dice_.below(3); i > 0; --i) {
    Scope inner = scope;
    const Symbol round = dice_.one_in(3) ? expressions_.bind(inner, range(0, 1)) : nullptr;
    const Expr condition = expressions_.condition(inner, 1);
    const Statement early = when(condition, {answer(inner)});
    result.body.push_back(round ? Statement{.what = Do::For, .symbol = round, .body = {early}} : early);
  }
  result.body.push_back(answer(scope));
  return result;
}

FunctionData RandomStatements::procedure(Scope scope) {
  FunctionData result{expressions_.fresh_name("f"), {}, nullptr, {}};
  if (!dice_.one_in(3)) result.parameters.push_back(expressions_.bind(scope, expressions_.domain()));
  result.body = block(scope, dice_.below(2), 0);
  result.body.push_back(when(expressions_.condition(scope, 1), {{Do::Return}}));
  for (Statement& statement : nested(scope, 2)) result.body.push_back(std::move(statement));
  return result;
}

}  // namespace plain
