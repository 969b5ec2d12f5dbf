#include "plain/model.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace plain {
namespace {

Type share(TypeData type) { return std::make_shared<const TypeData>(std::move(type)); }

Type spanning(const Cells& values) {
  const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
  return range(*least, *greatest);
}

Type result_of(const TypeData& left, Op op, const TypeData& right) {
  const Number magnitude = std::max(std::abs(left.low), std::abs(left.high));
  switch (op) {
    case Op::Add: return range(left.low + right.low, left.high + right.high);
    case Op::Subtract: return range(left.low - right.high, left.high - right.low);
    case Op::Multiply:
      return spanning({left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high});
    case Op::Divide: return range(left.low >= 0 && right.low >= 0 ? 0 : -magnitude, magnitude);
    case Op::Remainder: {
      const Number largest = std::max(std::abs(right.low), std::abs(right.high)) - 1;
      return range(left.low >= 0 ? 0 : -largest, largest);
    }
    case Op::Min: return range(std::min(left.low, right.low), std::min(left.high, right.high));
    case Op::Max: return range(std::max(left.low, right.low), std::max(left.high, right.high));
    default: return boolean();
  }
}

}  // namespace

Type boolean() { return share({.kind = Kind::Bool, .high = 1}); }

Type range(Number low, Number high, std::string name) {
  return share({.kind = Kind::Range, .name = std::move(name), .low = low, .high = high});
}

Type enumeration(std::string name, std::vector<std::string> labels) {
  const Number high = std::ssize(labels) - 1;
  return share({.kind = Kind::Enum, .name = std::move(name), .high = high, .labels = std::move(labels)});
}

Type symmetric(std::string name, Number members) {
  return share({.kind = Kind::Symmetric, .name = std::move(name), .high = members - 1});
}

Type optional_of(const Type& element) {
  return share({.kind = Kind::Optional, .low = element->low, .high = element->high, .element = element});
}

Type array_of(const Type& index, const Type& element) {
  const std::size_t cells = values_of(index).size() * element->cells;
  return share({.kind = Kind::Array, .index = index, .element = element, .cells = cells});
}

Type structure(std::string name, std::vector<std::string> labels, std::vector<Type> fields) {
  TypeData type{.kind = Kind::Struct, .name = std::move(name), .labels = std::move(labels), .cells = 0};
  type.fields = std::move(fields);
  for (const Type& part : type.fields) type.cells += part->cells;
  return share(std::move(type));
}

bool same(const Type& left, const Type& right) {
  if (!left || !right) return left == right;
  return left->kind == right->kind && left->name == right->name && left->low == right->low &&
         left->high == right->high && same(left->index, right->index) && same(left->element, right->element);
}

bool is_scalar(const Type& type) { return type->kind != Kind::Array && type->kind != Kind::Struct; }

Cells values_of(const Type& scalar) {
  Cells values;
  if (scalar->kind == Kind::Optional) values.push_back(kNone);
  for (Number value = scalar->low; value <= scalar->high; ++value) values.push_back(value);
  return values;
}

Cells first_value(const Type& type) {
  Cells cells;
  for (const Type& leaf : leaves_of(type)) cells.push_back(leaf->kind == Kind::Optional ? kNone : leaf->low);
  return cells;
}

std::vector<Type> leaves_of(const Type& type) {
  if (is_scalar(type)) return {type};
  const std::vector<Type> parts =
      type->kind == Kind::Struct ? type->fields : std::vector<Type>(values_of(type->index).size(), type->element);
  std::vector<Type> leaves;
  for (const Type& part : parts) {
    const std::vector<Type> inner = leaves_of(part);
    leaves.insert(leaves.end(), inner.begin(), inner.end());
  }
  return leaves;
}

Type stored_type(const Symbol& symbol) {
  return symbol->actor_index ? array_of(symbol->actor_index, symbol->type) : symbol->type;
}

std::vector<Cells> choices_for(const std::vector<Symbol>& symbols) {
  std::vector<Cells> choices(1);
  for (const Symbol& symbol : symbols) {
    std::vector<Cells> longer;
    for (const Cells& choice : choices) {
      for (const Number value : values_of(symbol->type)) longer.emplace_back(choice).push_back(value);
    }
    choices = std::move(longer);
  }
  return choices;
}

Expr literal(const Type& type, Number value) {
  const Type& held = type->kind == Kind::Optional && value != kNone ? type->element : type;
  return {.op = Op::Literal, .type = held->kind == Kind::Range ? range(value, value) : held, .number = value};
}

Expr integer(Number value) { return literal(range(value, value), value); }
Expr truth(bool value) { return literal(boolean(), value ? 1 : 0); }
Expr seconds(Number value) { return literal(share({.kind = Kind::Duration, .high = kLongestWait}), value); }
Expr named(const Symbol& symbol) { return {.op = Op::Name, .type = symbol->type, .symbols = {symbol}}; }

Expr named(const Symbol& symbol, const Expr& instance) {
  return {.op = Op::Name, .type = symbol->type, .operands = {instance}, .symbols = {symbol}};
}

Expr at(const Expr& array, const Expr& index) { return {Op::Index, array.type->element, {array, index}}; }

Expr field(const Expr& record, std::size_t position) {
  return {Op::Field, record.type->fields.at(position), {record}, static_cast<Number>(position)};
}

Expr record(const Type& type, std::vector<Expr> leading_fields) {
  return {Op::Record, type, std::move(leading_fields)};
}

Expr call(const Function& function, std::vector<Expr> arguments) {
  return {.op = Op::Call, .type = function->result, .operands = std::move(arguments), .function = function};
}

Expr old(const Expr& operand) { return {Op::Old, operand.type, {operand}}; }

Expr choose(const Expr& condition, const Expr& then, const Expr& otherwise) {
  Expr result{Op::If, then.type, {condition, then, otherwise}};
  if (otherwise.type->kind == Kind::Optional) {
    result.type = otherwise.type;
  } else if (then.type->kind == Kind::Range) {
    result.type = spanning({then.type->low, then.type->high, otherwise.type->low, otherwise.type->high});
  }
  return result;
}

Expr negation(const Expr& operand) { return {Op::Not, boolean(), {operand}}; }
Expr minus(const Expr& operand) { return {Op::Negate, range(-operand.type->high, -operand.type->low), {operand}}; }

Expr binary(const Expr& left, Op op, const Expr& right) {
  const bool is_duration = right.type->kind == Kind::Duration;
  return {op, is_duration ? right.type : result_of(*left.type, op, *right.type), {left, right}};
}

Expr is(const Expr& subject, Number value) { return binary(subject, Op::Equal, literal(subject.type, value)); }
Expr is_not(const Expr& subject, Number value) { return binary(subject, Op::Unequal, literal(subject.type, value)); }

Expr is_in(const Expr& subject, const Cells& values) {
  Expr result{Op::In, boolean(), {subject}};
  for (const Number value : values) result.operands.push_back(literal(subject.type, value));
  return result;
}

Expr all_of(const std::vector<Expr>& conditions) {
  Expr result = conditions.at(0);
  for (std::size_t i = 1; i < conditions.size(); ++i) result = binary(result, Op::And, conditions[i]);
  return result;
}

Expr quantify(Op op, std::vector<Symbol> bound, const Expr& body) {
  const Number terms = std::ssize(choices_for(bound));
  const bool adds = op == Op::Count || op == Op::Sum;
  const Type type = adds ? range(terms * body.type->low, terms * body.type->high) : boolean();
  return {.op = op, .type = type, .operands = {body}, .symbols = std::move(bound)};
}

bool uses(const Expr& expr, Op op) {
  return expr.op == op ||
         std::any_of(expr.operands.begin(), expr.operands.end(), [&](const Expr& part) { return uses(part, op); });
}

bool alike(const Expr& left, const Expr& right) {
  return left.op == right.op && left.number == right.number && left.symbols == right.symbols &&
         left.function == right.function &&
         std::equal(left.operands.begin(), left.operands.end(), right.operands.begin(), right.operands.end(), alike);
}

Statement assign(const Expr& target, const Expr& value) { return {Do::Assign, {target, value}}; }
Statement set(const Expr& target, Number value) { return assign(target, literal(target.type, value)); }

Statement when(const Expr& condition, Block body, Block otherwise) {
  return {.what = Do::If, .operands = {condition}, .body = std::move(body), .otherwise = std::move(otherwise)};
}

Expr own(const Actor& actor, const Symbol& variable) {
  return actor.index.empty() ? named(variable) : named(variable, named(actor.index.front()));
}

bool is_temporal(Claim claim) { return claim != Claim::Invariant && claim != Claim::Reachable; }

Type add_type(Model& model, const Type& type) { return model.types.emplace_back(type); }

Symbol add_local(Model& model, std::string name, const Type& type) {
  const std::size_t offset = std::exchange(model.local_cells, model.local_cells + type->cells);
  return std::make_shared<const SymbolData>(SymbolData{.name = std::move(name), .type = type, .offset = offset});
}

Symbol add_variable(Model& model, std::string name, const Type& type, const Actor* owner, std::optional<Number> fill) {
  SymbolData data{.name = std::move(name), .type = type, .in_state = true, .offset = model.variable_cells};
  data.fill = fill;
  if (owner != nullptr) {
    data.actor = owner->name;
    if (!owner->index.empty()) data.actor_index = owner->index.front()->type;
  }
  Symbol symbol = std::make_shared<const SymbolData>(std::move(data));
  model.variable_cells += stored_type(symbol)->cells;
  model.variables.push_back(symbol);
  return symbol;
}

Symbol add_watch(Model& model, Actor& owner, std::string name, const Expr& source, std::optional<Expr> within) {
  Symbol cache = add_variable(model, std::move(name), source.type, &owner);
  owner.watches.push_back({cache, source, std::move(within)});
  return cache;
}

Function add_function(Model& model, FunctionData function) {
  return model.functions.emplace_back(std::make_shared<const FunctionData>(std::move(function)));
}

}  // namespace plain
