#include "plain/evaluator.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace plain {
namespace {

Number checked(const Type& type, Number value) {
  const bool fits = value == kNone ? type->kind == Kind::Optional : type->low <= value && value <= type->high;
  if (!fits) throw Fault();
  return value;
}

Number from_bool(bool value) { return value ? 1 : 0; }

std::size_t field_offset(const Type& type, std::size_t position) {
  std::size_t offset = 0;
  for (std::size_t i = 0; i < position; ++i) offset += type->fields[i]->cells;
  return offset;
}

}  // namespace

void Evaluator::enter(const Cells& state, const Cells* before) {
  state_ = state;
  before_ = before;
}

void Evaluator::bind(const std::vector<Symbol>& symbols, const Cells& values) {
  for (std::size_t i = 0; i < symbols.size(); ++i) *cells_of(symbols[i]) = checked(symbols[i]->type, values[i]);
}

Number Evaluator::number(const Expr& expr) {
  const Number result = scalar(expr);
  if (result == kNone) throw Fault();
  return result;
}

Cells Evaluator::value(const Expr& expr) {
  if (is_scalar(expr.type)) return {scalar(expr)};
  if (expr.op == Op::Record) {
    Cells cells = first_value(expr.type);
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
      cells[field_offset(expr.type, i)] = checked(expr.type->fields[i], scalar(expr.operands[i]));
    }
    return cells;
  }
  const Number* first = locate(expr);
  return {first, first + expr.type->cells};
}

// An array or struct only ever comes from one of the same type, so it needs no check.
void Evaluator::store(const Expr& target, const Cells& value) {
  if (is_scalar(target.type)) checked(target.type, value.front());
  std::copy(value.begin(), value.end(), locate(target));
}

std::size_t Evaluator::position(const Type& index_type, const Expr& index) {
  return static_cast<std::size_t>(checked(index_type, scalar(index)) - index_type->low);
}

Number* Evaluator::locate(const Expr& place) {
  const std::vector<Expr>& parts = place.operands;
  if (place.op == Op::Field) return locate(parts[0]) + field_offset(parts[0].type, place.number);
  if (place.op == Op::Index) {
    const std::size_t element = position(parts[0].type->index, parts[1]);
    return locate(parts[0]) + element * place.type->cells;
  }
  const Symbol& symbol = place.symbols.at(0);
  if (!symbol->in_state) return cells_of(symbol);
  const std::size_t instance = symbol->actor_index ? position(symbol->actor_index, parts.at(0)) : 0;
  return &state_.at(symbol->offset + instance * place.type->cells);
}

Number Evaluator::scalar(const Expr& expr) {
  const std::vector<Expr>& parts = expr.operands;
  switch (expr.op) {
    case Op::Literal: return expr.number;
    case Op::Name:
    case Op::Index:
    case Op::Field: return *locate(expr);
    case Op::Call: return invoke(expr);
    case Op::Old: return in_old_state(parts[0]);
    case Op::If: return scalar(parts[test(parts[0]) ? 1 : 2]);
    case Op::Not: return from_bool(!test(parts[0]));
    case Op::Negate: return -number(parts[0]);
    case Op::Implies: return from_bool(!test(parts[0]) || test(parts[1]));
    case Op::Or: return from_bool(test(parts[0]) || test(parts[1]));
    case Op::And: return from_bool(test(parts[0]) && test(parts[1]));
    case Op::Equal: return from_bool(scalar(parts[0]) == scalar(parts[1]));
    case Op::Unequal: return from_bool(scalar(parts[0]) != scalar(parts[1]));
    case Op::In: {
      const Number subject = scalar(parts[0]);
      const auto matches = [&](const Expr& member) { return scalar(member) == subject; };
      return from_bool(std::any_of(parts.begin() + 1, parts.end(), matches));
    }
    case Op::Forall:
    case Op::Exists:
    case Op::Count:
    case Op::Sum: return quantified(expr, 0);
    default: return arithmetic(expr);
  }
}

Number Evaluator::arithmetic(const Expr& expr) {
  const Number left = number(expr.operands.at(0));
  const Number right = number(expr.operands.at(1));
  switch (expr.op) {
    case Op::Less: return from_bool(left < right);
    case Op::AtMost: return from_bool(left <= right);
    case Op::Greater: return from_bool(left > right);
    case Op::AtLeast: return from_bool(left >= right);
    case Op::Add: return left + right;
    case Op::Subtract: return left - right;
    case Op::Multiply: return left * right;
    case Op::Divide:
    case Op::Remainder:
      if (right == 0) throw Fault();
      return expr.op == Op::Divide ? left / right : left % right;
    case Op::Min: return std::min(left, right);
    case Op::Max: return std::max(left, right);
    default: throw std::logic_error("not a scalar expression");
  }
}

Number Evaluator::quantified(const Expr& expr, std::size_t variable) {
  if (variable == expr.symbols.size()) return number(expr.operands[0]);
  const Symbol& symbol = expr.symbols[variable];
  const bool adds = expr.op == Op::Count || expr.op == Op::Sum;
  const Number neutral = from_bool(expr.op == Op::Forall);
  Number result = neutral;
  for (Number value = symbol->type->low; value <= symbol->type->high; ++value) {
    *cells_of(symbol) = value;
    const Number term = quantified(expr, variable + 1);
    if (adds) {
      result += term;
    } else if (term != neutral) {
      result = term;
      // Members have no order, so a fault for a later one still counts.
      if (symbol->type->kind != Kind::Symmetric) break;
    }
  }
  return result;
}

Number Evaluator::invoke(const Expr& expr) {
  const FunctionData& function = *expr.function;
  Cells arguments;
  for (const Expr& argument : expr.operands) arguments.push_back(scalar(argument));
  bind(function.parameters, arguments);
  run(function.body);
  return function.result ? checked(function.result, returned_) : 0;
}

Number Evaluator::in_old_state(const Expr& expr) {
  if (before_ == nullptr) throw std::logic_error("old() outside a step");
  Cells now = std::exchange(state_, *before_);
  const Number result = scalar(expr);
  state_ = std::move(now);
  return result;
}

Flow Evaluator::run(const Block& block) {
  for (const Statement& statement : block) {
    const Flow flow = run(statement);
    if (flow != Flow::Next) return flow;
  }
  return Flow::Next;
}

Flow Evaluator::run(const Statement& statement) {
  const std::vector<Expr>& parts = statement.operands;
  switch (statement.what) {
    case Do::Let: {
      const Cells cells = value(parts[0]);
      std::copy(cells.begin(), cells.end(), cells_of(statement.symbol));
      break;
    }
    case Do::Var: store(named(statement.symbol), value(parts[0])); break;
    case Do::Assign: store(parts[0], value(parts[1])); break;
    case Do::Increase: store(parts[0], {number(parts[0]) + number(parts[1])}); break;
    case Do::Decrease: store(parts[0], {number(parts[0]) - number(parts[1])}); break;
    case Do::If: return run(test(parts[0]) ? statement.body : statement.otherwise);
    case Do::For:
      for (const Number round : values_of(statement.symbol->type)) {
        *cells_of(statement.symbol) = round;
        const Flow flow = run(statement.body);
        if (flow != Flow::Next) return flow;
      }
      break;
    case Do::Call: invoke(parts[0]); break;
    case Do::Return:
      if (!parts.empty()) returned_ = scalar(parts[0]);
      return Flow::Return;
    case Do::Stop: return Flow::Stop;
    case Do::Limit: throw Cut();
  }
  return Flow::Next;
}

}  // namespace plain
