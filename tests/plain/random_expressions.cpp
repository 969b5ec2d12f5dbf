#include "plain/random_expressions.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace plain {
namespace {

constexpr Number kLargestCounter = 1000;
constexpr int kAttempts = 12;

RandomExpressions::Filter exactly(const Type& type) {
  return [type](const Type& other) { return same(type, other); };
}

bool is_bool(const Type& type) { return type && type->kind == Kind::Bool; }
bool is_optional(const Type& type) { return type->kind == Kind::Optional; }
const Type& held(const Type& type) { return is_optional(type) ? type->element : type; }

}  // namespace

bool is_wide(const Type& type) { return type->kind == Kind::Range && type->high - type->low > kLargestCounter; }
bool is_counter(const Type& type) { return type && type->kind == Kind::Range && !is_wide(type); }

RandomExpressions::RandomExpressions(Model& model, Dice& dice) : model_(model), dice_(dice) {}

Symbol RandomExpressions::bind(Scope& scope, const Type& type) {
  Symbol symbol = add_local(model_, fresh_name("x"), type);
  if (is_scalar(type)) scope.bound.push_back(named(symbol));
  if (!is_scalar(type) || dice_.one_in(type->kind == Kind::Symmetric ? 4 : 2)) scope.readable.push_back(symbol);
  return symbol;
}

std::vector<Type> RandomExpressions::types_of(Kind kind) {
  std::vector<Type> types;
  std::copy_if(model_.types.begin(), model_.types.end(), std::back_inserter(types),
               [&](const Type& type) { return type->kind == kind && !is_wide(type); });
  return types;
}

Type RandomExpressions::domain() {
  const std::vector<Type> symmetric_types = types_of(Kind::Symmetric);
  if (!symmetric_types.empty() && !dice_.one_in(4)) return dice_.pick(symmetric_types);
  const std::vector<Type> others = types_of(dice_.one_in(3) ? Kind::Enum : Kind::Range);
  return others.empty() || dice_.one_in(6) ? boolean() : dice_.pick(others);
}

Number RandomExpressions::constant(const Type& scalar) {
  if (is_wide(scalar)) return dice_.pick<Number>({scalar->low, scalar->high / 2 + 1, scalar->high});
  if (is_optional(scalar) && (scalar->element->kind == Kind::Symmetric || dice_.one_in(3))) return kNone;
  return dice_.between(scalar->low, scalar->high);
}

std::optional<Expr> RandomExpressions::member(const Scope& scope, const Type& type) {
  std::vector<Expr> candidates;
  for (const Expr& expr : scope.bound) {
    if (same(expr.type, type)) candidates.push_back(expr);
  }
  for (const Expr& expr : scope.present) {
    if (same(expr.type->element, type)) candidates.insert(candidates.end(), 3, expr);
  }
  if (candidates.empty()) return std::nullopt;
  return dice_.pick(candidates);
}

std::optional<Expr> RandomExpressions::index(const Scope& scope, const Type& type, int depth) {
  if (depth > 0 && scope.careless && dice_.one_in(6)) {
    if (auto maybe_none = source(scope, exactly(optional_of(type)), depth - 1)) return maybe_none;
  }
  if (type->kind == Kind::Symmetric) return member(scope, type);
  if (auto known = member(scope, type); known && !dice_.one_in(4)) return known;
  if (depth > 0 && dice_.one_in(2)) return value(scope, type, depth - 1);
  return literal(type, constant(type));
}

std::optional<Expr> RandomExpressions::root(const Scope& scope, const Symbol& symbol, bool to_write, int depth) {
  if (!symbol->actor_index) return named(symbol);
  const bool is_own = scope.actor != nullptr && scope.actor->name == symbol->actor;
  if (is_own && (to_write || !dice_.one_in(5))) return own(*scope.actor, symbol);
  const std::optional<Expr> instance = index(scope, symbol->actor_index, depth);
  if (!instance) return std::nullopt;
  return named(symbol, *instance);
}

std::optional<Expr> RandomExpressions::place(const Scope& scope, bool to_write, const Filter& wanted, int depth) {
  const std::vector<Symbol>& symbols = to_write ? scope.writable : scope.readable;
  for (int attempt = 0; attempt < kAttempts && !symbols.empty(); ++attempt) {
    const Symbol symbol = dice_.pick(symbols);
    std::optional<Expr> path = root(scope, symbol, to_write, depth);
    while (path && !wanted(path->type)) {
      if (path->type->kind == Kind::Struct) {
        path = field(*path, dice_.below(std::ssize(path->type->fields)));
        continue;
      }
      const auto position = path->type->kind == Kind::Array ? index(scope, path->type->index, depth) : std::nullopt;
      path = position ? std::optional(at(*path, *position)) : std::nullopt;
    }
    if (path) return path;
  }
  return std::nullopt;
}

std::optional<Expr> RandomExpressions::source(const Scope& scope, const Filter& wanted, int depth) {
  return place(scope, false, wanted, depth);
}

std::optional<Expr> RandomExpressions::target(const Scope& scope, const Filter& wanted) {
  return place(scope, true, wanted, 1);
}

Expr RandomExpressions::fitted(const Scope& scope, const Expr& number, const Type& type) {
  const bool too_low = number.type->low < type->low;
  const bool too_high = number.type->high > type->high;
  if (!too_low && !too_high) return number;
  // A constant that is out of range could be refused before the search.
  if (!uses(number, Op::Name)) return integer(constant(type));
  if (scope.careless && dice_.one_in(3)) return number;
  if (dice_.one_in(2)) {
    const Expr natural = number.type->low < 0 ? binary(number, Op::Subtract, integer(number.type->low)) : number;
    const Expr wrapped = binary(natural, Op::Remainder, integer(type->high - type->low + 1));
    return type->low == 0 ? wrapped : binary(wrapped, Op::Add, integer(type->low));
  }
  const Expr raised = too_low ? binary(number, Op::Max, integer(type->low)) : number;
  return too_high ? binary(raised, Op::Min, integer(type->high)) : raised;
}

Expr RandomExpressions::optional_value(const Scope& scope, const Type& type, int depth) {
  if (dice_.one_in(4)) {
    if (auto copy = source(scope, exactly(type), depth)) return *copy;
  }
  Expr none = literal(type, kNone);
  const std::optional<Expr> content = value(scope, type->element, depth);
  if (!content || dice_.one_in(5)) return none;
  return depth > 0 && dice_.one_in(6) ? choose(condition(scope, 0), *content, none) : *content;
}

Expr RandomExpressions::record_value(const Scope& scope, const Type& type) {
  std::vector<Expr> fields;
  for (const Type& part : type->fields) {
    if (!is_scalar(part) || dice_.one_in(3)) break;
    fields.push_back(value(scope, part, 0).value());
  }
  return record(type, std::move(fields));
}

std::optional<Expr> RandomExpressions::value(const Scope& scope, const Type& type, int depth) {
  if (type->kind == Kind::Symmetric) return member(scope, type);
  if (is_optional(type)) return optional_value(scope, type, depth);
  if (type->kind == Kind::Array || dice_.one_in(3)) {
    if (auto copy = source(scope, exactly(type), depth); copy || type->kind == Kind::Array) return copy;
  }
  if (type->kind == Kind::Struct) return record_value(scope, type);
  if (is_counter(type) && dice_.one_in(2)) return fitted(scope, number(scope, depth), type);
  if (is_bool(type) && depth > 0 && dice_.one_in(2)) return condition(scope, depth - 1);
  const Expr first = literal(type, constant(type));
  if (depth == 0 || !dice_.one_in(4)) return first;
  const Expr second = literal(type, constant(type));
  return choose(condition(scope, depth - 1), first, second);
}

std::optional<Expr> RandomExpressions::invocation(const Scope& scope, const Filter& wanted_result, int depth) {
  std::vector<Function> candidates;
  std::copy_if(scope.functions.begin(), scope.functions.end(), std::back_inserter(candidates),
               [&](const Function& function) { return wanted_result(function->result); });
  if (candidates.empty()) return std::nullopt;
  const Function function = dice_.pick(candidates);
  std::vector<Expr> arguments;
  for (const Symbol& parameter : function->parameters) {
    std::optional<Expr> argument = index(scope, parameter->type, depth);
    if (!argument) return std::nullopt;
    arguments.push_back(std::move(*argument));
  }
  return call(function, std::move(arguments));
}

Expr RandomExpressions::arithmetic(const Scope& scope, int depth) {
  const Op op = dice_.pick<Op>(
      {Op::Add, Op::Add, Op::Subtract, Op::Subtract, Op::Multiply, Op::Divide, Op::Remainder, Op::Min, Op::Max});
  Expr left = number(scope, depth - 1);
  const Expr right = dice_.one_in(2) ? integer(dice_.pick<Number>({-2, 1, 1, 2, 3})) : number(scope, depth - 1);
  Expr result = binary(left, op, right);
  const bool divides = op == Op::Divide || op == Op::Remainder;
  if (!divides || right.type->low > 0 || right.type->high < 0) return result;
  if (!uses(right, Op::Name) || right.type->low == right.type->high) return left;
  return scope.careless && dice_.one_in(2) ? result : choose(is(right, 0), left, result);
}

Expr RandomExpressions::number(const Scope& scope, int depth) {
  switch (depth > 0 ? dice_.below(12) : -1) {
    case 0: return quantified(scope, dice_.one_in(3) ? Op::Sum : Op::Count, depth);
    case 1: {
      const Expr then = number(scope, depth - 1);
      const Expr otherwise = number(scope, depth - 1);
      return choose(condition(scope, depth - 1), then, otherwise);
    }
    case 2: return minus(number(scope, depth - 1));
    case 3:
    case 4:
      if (auto result = invocation(scope, is_counter, depth - 1)) return *result;
      [[fallthrough]];
    case 5:
    case 6:
    case 7:
    case 8: return arithmetic(scope, depth);
    default:
      if (auto counter = source(scope, is_counter, depth)) return *counter;
      return integer(dice_.between(-1, 3));
  }
}

Expr RandomExpressions::quantified(const Scope& scope, Op op, int depth) {
  Scope inner = scope;
  std::vector<Symbol> symbols{bind(inner, domain())};
  if (dice_.one_in(5)) symbols.push_back(bind(inner, domain()));
  return quantify(op, symbols, op == Op::Sum ? number(inner, depth - 1) : condition(inner, depth - 1));
}

Expr RandomExpressions::comparison(const Scope& scope, const Expr& subject, int depth) {
  const Type& type = subject.type;
  const Type& content = held(type);
  const Op equality = dice_.one_in(3) ? Op::Unequal : Op::Equal;
  if (dice_.one_in(5) || type->kind == Kind::Symmetric) {
    const auto comparable = [&](const Type& other) { return same(held(other), content); };
    const std::optional<Expr> other = source(scope, comparable, depth);
    if (other && !alike(*other, subject)) return binary(subject, equality, *other);
  }
  if (content->kind == Kind::Symmetric) {
    const std::optional<Expr> other = member(scope, content);
    if (!is_optional(type)) return binary(subject, equality, other.value_or(subject));
    if (other && !alike(*other, subject) && dice_.one_in(2)) return binary(subject, equality, *other);
  }
  if (is_bool(type)) return dice_.one_in(3) ? negation(subject) : subject;
  if (is_counter(content) && dice_.one_in(4)) return binary(subject, equality, number(scope, depth));
  const Number first = constant(type);
  if (type->kind == Kind::Range && dice_.one_in(3)) {
    return binary(subject, dice_.pick<Op>({Op::Less, Op::AtMost, Op::Greater, Op::AtLeast}), integer(first));
  }
  if (!is_optional(type) && first < type->high && dice_.one_in(4)) return is_in(subject, {first, type->high});
  return binary(subject, equality, literal(type, first));
}

// A test that would fault if the operator before it did not short-circuit.
std::optional<Expr> RandomExpressions::guarded_use(const Scope& scope, int depth) {
  const std::optional<Expr> pointer = source(scope, is_optional, depth - 1);
  if (!pointer) return std::nullopt;
  Scope inner = scope;
  inner.present.push_back(*pointer);
  const bool as_number = is_counter(pointer->type->element) && dice_.one_in(2);
  const Expr use = as_number ? binary(*pointer, Op::Less, number(scope, 0)) : condition(inner, depth - 1);
  const Op op = dice_.pick<Op>({Op::And, Op::And, Op::Or, Op::Implies});
  return binary(op == Op::Or ? is(*pointer, kNone) : is_not(*pointer, kNone), op, use);
}

Expr RandomExpressions::condition(const Scope& scope, int depth) {
  std::optional<Expr> result;
  switch (depth > 0 ? dice_.below(12) : -1) {
    case 0:
    case 1: {
      const Op op = dice_.pick<Op>({Op::And, Op::Or, Op::Or, Op::Implies});
      const Expr left = condition(scope, depth - 1);
      return binary(left, op, condition(scope, depth - 1));
    }
    case 2: return negation(condition(scope, depth - 1));
    case 3:
    case 4: return quantified(scope, dice_.one_in(2) ? Op::Forall : Op::Exists, depth);
    case 5: return comparison(scope, number(scope, depth), depth - 1);
    case 6:
    case 7: result = guarded_use(scope, depth); break;
    case 8:
    case 9: result = invocation(scope, is_bool, depth - 1); break;
    default: break;
  }
  if (result) return *result;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const std::optional<Expr> subject = source(scope, is_scalar, depth);
    if (!subject) break;
    Expr test = comparison(scope, *subject, 0);
    if (test.operands.size() != 2 || !alike(test.operands[0], test.operands[1])) return test;
  }
  return truth(true);
}

}  // namespace plain
