// Operators, conditionals and quantifiers.
#include <fmt/core.h>

#include "language/compile/collections.hpp"
#include "language/compile/elaborator.hpp"

namespace kr::compile {
namespace {

using Form = syntax::Expr::Kind;

constexpr int kDeepestEvaluation = 1000;
constexpr size_t kMostEvaluations = 20'000'000;
constexpr size_t kMostOperations = 2'000'000;

std::optional<Op> arithmetic_operator(const std::string& text) {
  static const std::map<std::string, Op> operators{
      {"+", Op::Add}, {"-", Op::Sub}, {"*", Op::Mul}, {"/", Op::Div}, {"%", Op::Mod}};
  const auto found = operators.find(text);
  return found == operators.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Scoped<int> Elaborator::descend(const Span& span) {
  if (depth_ >= kDeepestEvaluation) {
    refuse("too-deep",
           fmt::format("with calls and definitions, this is nested deeper than the limit of {}", kDeepestEvaluation),
           span);
  }
  spend(1, span);
  return {depth_, depth_ + 1};
}

void Elaborator::spend(size_t work, const Span& span) {
  work_ += work;
  if (work_ > kMostEvaluations || pool_.size() > kMostOperations) {
    refuse("too-large", "unrolled, the model passes the limit of 2 million operations or 20 million evaluations", span,
           "quantify or loop over fewer values");
  }
}

bool Elaborator::can_skip(const void* syntax) {
  const bool is_checked = (frame.owner != nullptr && is_trusted(*frame.owner)) || !checked_.insert(syntax).second;
  return is_checked && machine.here() == kFalse;
}

Value Elaborator::evaluate(const syntax::Expr& expr, const Type* hint) {
  const auto level = descend(expr.span);
  Value value = evaluate_kind(expr, hint);
  spend(value.cells.size() / 4, expr.span);
  return value;
}

Value Elaborator::evaluate_as(const syntax::Expr& expr, const Type* type) {
  return machine.convert(evaluate(expr, type), type, expr.span);
}

Expr Elaborator::condition(const syntax::Expr& expr) {
  return evaluate_as(expr, machine.types.basic(Kind::Bool)).scalar();
}

Value Elaborator::evaluate_kind(const syntax::Expr& expr, const Type* hint) {
  const auto literal = [&](Kind kind) { return machine.constant(machine.types.basic(kind), expr.number); };
  switch (expr.kind) {
    case Form::Integer:
      if (expr.number > core::kLargestInt) refuse("too-large", "this exceeds 2^62, the limit for a number", expr.span);
      return literal(Kind::Int);
    case Form::Duration: return literal(Kind::Duration);
    case Form::Release: return literal(Kind::Release);
    case Form::Boolean: return literal(Kind::Bool);
    case Form::None: return literal(Kind::None);
    case Form::String: return machine.string(expr.text);
    case Form::Name:
    case Form::Member:
    case Form::Index: return machine.read(locate(expr, hint));
    case Form::Unary: return unary(expr);
    case Form::Chain: return chain(expr);
    case Form::If: return conditional(expr, hint);
    case Form::Quantifier: return quantifier(expr);
    case Form::Comprehension: return comprehension(expr, hint);
    case Form::Struct: return struct_literal(expr);
    case Form::Array: return array_literal(expr, hint);
    case Form::Set: return set_literal(expr, hint);
    case Form::Temporal:
      refuse("type", fmt::format("'{}' can only stand outermost in a liveness property, or under forall", expr.text),
             expr.span);
    case Form::Call: break;
  }
  std::optional<Value> result = call(expr);
  if (!result) refuse("type", "this call gives no value", expr.span);
  return std::move(*result);
}

Value Elaborator::unary(const syntax::Expr& expr) {
  if (expr.text == "!") return machine.boolean(pool_.negate(condition(*expr.operands[0])));
  const Value operand = machine.unwrap(evaluate(*expr.operands[0]), expr.span);
  const Type* type = machine.types.basic(operand.type->is(Kind::Duration) ? Kind::Duration : Kind::Int);
  return machine.arithmetic(Op::Sub, machine.constant(type, 0), operand, expr.span);
}

Value Elaborator::chain(const syntax::Expr& expr) {
  const std::string& first = expr.names[0].text;
  if (first == "&&" || first == "||" || first == "implies") return machine.boolean(logic(expr));
  if (first == "in") return machine.boolean(membership(expr));
  if (!arithmetic_operator(first)) return machine.boolean(comparison(expr));
  Value result = evaluate(*expr.operands[0]);
  for (size_t i = 0; i < expr.names.size(); ++i) {
    const syntax::Name& symbol = expr.names[i];
    result = machine.arithmetic(arithmetic_operator(symbol.text).value(), result, evaluate(*expr.operands[i + 1]),
                                symbol.span);
  }
  return result;
}

Expr Elaborator::logic(const syntax::Expr& expr) {
  const bool conjunction = expr.names[0].text == "&&";
  Expr result = condition(*expr.operands[0]);
  if (expr.names[0].text == "implies") result = pool_.negate(result);
  for (size_t i = 1; i < expr.operands.size(); ++i) {
    const auto undecided = machine.assuming(conjunction ? result : pool_.negate(result));
    if (can_skip(expr.operands[i].get())) break;
    result = pool_.make(conjunction ? Op::And : Op::Or, result, condition(*expr.operands[i]));
  }
  return result;
}

Expr Elaborator::comparison(const syntax::Expr& expr) {
  const auto& [symbol, span] = expr.names[0];
  Value left;
  Value right;
  if (needs_context(*expr.operands[0]) && !needs_context(*expr.operands[1])) {
    right = evaluate(*expr.operands[1]);
    left = evaluate(*expr.operands[0], right.type);
  } else {
    left = evaluate(*expr.operands[0]);
    right = evaluate(*expr.operands[1], left.type);
  }
  if (symbol == "==") return machine.equal(left, right, span);
  if (symbol == "!=") return pool_.negate(machine.equal(left, right, span));
  if (symbol == ">" || symbol == "<=") std::swap(left, right);
  const Expr less = machine.less(left, right, span);
  return symbol.size() == 1 ? less : pool_.negate(less);
}

Expr Elaborator::membership(const syntax::Expr& expr) {
  const syntax::Expr& collection = *expr.operands[1];
  if (collection.kind != Form::Set) {
    const Value all = evaluate(collection);
    const Value one = evaluate(*expr.operands[0], is_set(all.type) ? all.type->index : all.type->element);
    return contains(machine, all, one, collection.span);
  }
  const Value one = evaluate(*expr.operands[0]);
  Expr found = kFalse;
  for (const syntax::ExprPtr& listed : collection.operands) {
    found = pool_.either(found, machine.equal(one, evaluate(*listed, one.type), listed->span));
  }
  return found;
}

Value Elaborator::conditional(const syntax::Expr& expr, const Type* hint) {
  const Expr test = condition(*expr.operands[0]);
  const auto arm = [&](bool then, const Type* wanted) {
    const auto taken = machine.assuming(then ? test : pool_.negate(test));
    return evaluate(*expr.operands[then ? 1 : 2], wanted);
  };
  const bool then_first = hint != nullptr || !needs_context(*expr.operands[1]);
  Value then = arm(then_first, hint);
  Value otherwise = arm(!then_first, hint != nullptr ? hint : then.type);
  if (!then_first) std::swap(then, otherwise);
  const Type* type = machine.types.common(then.type, otherwise.type, expr.span);
  if (type == nullptr) refuse_mismatch(then.type, otherwise.type, expr.operands[2]->span);
  then = machine.convert(then, type, expr.span);
  return machine.choose(test, then, machine.convert(otherwise, type, expr.span));
}

Value Elaborator::quantifier(const syntax::Expr& expr) {
  const syntax::Expr& body = *expr.operands[0];
  if (expr.text == "count" || expr.text == "sum") {
    std::optional<Value> total;
    for_each(expr.binders, [&](const Binding&) {
      const Value term = expr.text == "sum" ? evaluate(body) : Value{machine.types.basic(Kind::Int), {condition(body)}};
      const Value zero =
          machine.constant(machine.types.basic(term.type->is(Kind::Duration) ? Kind::Duration : Kind::Int), 0);
      total = machine.arithmetic(Op::Add, total.value_or(zero), term, body.span);
    });
    return total.value();
  }
  // To stop at the first member that decides it would make errors depend on an order that a symmetric type lacks.
  const bool ordered = std::ranges::all_of(types(expr.binders), [](const Type* type) { return type->symmetric < 0; });
  const bool universal = expr.text == "forall";
  Expr undecided = kTrue;
  for_each(expr.binders, [&](const Binding&) {
    const auto reached = machine.assuming(ordered ? undecided : kTrue);
    if (can_skip(&body)) return;
    const Expr holds = condition(body);
    undecided = pool_.both(undecided, universal ? holds : pool_.negate(holds));
  });
  return machine.boolean(universal ? undecided : pool_.negate(undecided));
}

core::Sentence Elaborator::sentence(const syntax::Sentence& sentence) {
  const Scoped shown(machine.context.only_shown, true);
  const Scoped read_only(machine.context.may_write, false);
  core::Sentence result;
  for (const syntax::Phrase& phrase : sentence) {
    const Scoped own_errors(machine.context.errors, {});
    Value value = phrase.value ? evaluate(*phrase.value) : Value{};
    Expr fails = kFalse;
    for (const core::Remark& error : machine.context.errors) fails = pool_.either(fails, error.when);
    result.push_back({phrase.text, value.type, std::move(value.cells), fails});
  }
  return result;
}

}  // namespace kr::compile
