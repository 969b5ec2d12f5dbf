// Operators, conditionals and quantifiers.
#include "language/evaluate/lowering.hpp"

namespace kr::evaluate {
namespace {

std::optional<Op> operator_named(const std::string& text) {
  static const std::map<std::string, Op> operators{
      {"+", Op::Add}, {"-", Op::Sub}, {"*", Op::Mul}, {"/", Op::Div}, {"%", Op::Mod}};
  const auto found = operators.find(text);
  return found == operators.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Value Lowering::evaluate(const syntax::Expr& expr, const Type* hint) {
  const bool pinned = mode.pinning;
  const Scoped pinning(mode.pinning, mode.in_step && !mode.dead && effects_.of(expr, *frame.owner));
  const Value value = evaluate_kind(expr, hint);
  return pinned ? hold(value) : value;
}

Value Lowering::evaluate_as(const syntax::Expr& expr, const Type* type) {
  return values.convert(evaluate(expr, type), type, expr.span);
}

Value Lowering::evaluate_kind(const syntax::Expr& expr, const Type* hint) {
  using Written = syntax::Expr::Kind;
  const auto literal = [&](Kind kind) { return values.constant(types.basic(kind), expr.number); };
  switch (expr.kind) {
    case Written::Integer: return literal(Kind::Int);
    case Written::Duration: return literal(Kind::Duration);
    case Written::Release: return literal(Kind::Release);
    case Written::Boolean: return literal(Kind::Bool);
    case Written::None: return literal(Kind::None);
    case Written::String: return values.constant(types.basic(Kind::String), tables_.string(expr.text));
    case Written::Name:
    case Written::Member:
    case Written::Index: return locate(expr, hint);
    case Written::Unary: {
      if (expr.text == "!") return values.boolean(terms.negate(condition(*expr.operands[0])));
      const Value operand = values.unwrap(evaluate(*expr.operands[0]), expr.span);
      return values.arithmetic(Op::Sub, values.constant(types.basic(operand.type->kind), 0), operand, expr.span);
    }
    case Written::Chain: return chain(expr);
    case Written::If: return conditional(expr, hint);
    case Written::Quantifier: return mode.pinning ? quantifier_in_turn(expr) : quantifier(expr);
    case Written::Comprehension: return comprehension(expr, hint);
    case Written::Struct: return struct_literal(expr);
    case Written::Array: return array_literal(expr, hint);
    case Written::Set: return set_literal(expr, hint);
    case Written::Temporal:
    case Written::Call: break;
  }
  std::optional<Value> result = expr.kind == Written::Call ? call(expr) : std::nullopt;
  if (!result) refuse("type", "this gives no value", expr.span);
  return std::move(*result);
}

// For an operand that is evaluated only where the condition is true.
Value Lowering::only_if(Node condition, const std::function<Value()>& lower) {
  const Scoped dead(mode.dead, mode.dead || condition->is(0));
  if (!mode.pinning) return lower();
  Value value;
  emit({.kind = Statement::Kind::If, .term = condition, .body = collect([&] { value = lower(); })});
  return value;
}

Value Lowering::chain(const syntax::Expr& expr) {
  const std::string& first = expr.names[0].text;
  if (!operator_named(first)) {
    if (mode.dead) return values.boolean(terms.truth(false));
    if (first == "&&" || first == "||" || first == "implies") return values.boolean(logic(expr));
    return values.boolean(first == "in" ? membership(expr) : comparison(expr));
  }
  Value result = evaluate(*expr.operands[0]);
  for (size_t i = 0; i < expr.names.size(); ++i) {
    const auto& [symbol, span] = expr.names[i];
    result = values.arithmetic(operator_named(symbol).value(), result, evaluate(*expr.operands[i + 1]), span);
  }
  return result;
}

Node Lowering::logic(const syntax::Expr& expr) {
  const bool conjunction = expr.names[0].text == "&&";
  Node result = condition(*expr.operands[0]);
  if (expr.names[0].text == "implies") result = terms.negate(result);
  for (size_t i = 1; i < expr.operands.size() && !result->is(conjunction ? 0 : 1); ++i) {
    const Node next = only_if(conjunction ? result : terms.negate(result), [&] {
                        return values.boolean(condition(*expr.operands[i]));
                      }).term;
    result = conjunction ? terms.all({result, next}) : terms.any({result, next});
  }
  return result;
}

Node Lowering::comparison(const syntax::Expr& expr) {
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
  if (symbol == "==") return values.equal(left, right);
  if (symbol == "!=") return terms.negate(values.equal(left, right));
  if (symbol == ">" || symbol == "<=") std::swap(left, right);
  const Node less = terms.less(values.unwrap(left, span).term, values.unwrap(right, span).term);
  return symbol.size() == 1 ? less : terms.negate(less);
}

Node Lowering::membership(const syntax::Expr& expr) {
  const syntax::Expr& collection = *expr.operands[1];
  if (collection.kind != syntax::Expr::Kind::Set) {
    const Value all = evaluate(collection);
    return values.contains(
        all, evaluate(*expr.operands[0], all.type->is(Kind::Array) ? all.type->index : all.type->element));
  }
  const Value one = evaluate(*expr.operands[0]);
  Nodes matches;
  for (const syntax::ExprPtr& listed : collection.operands)
    matches.push_back(values.equal(one, evaluate(*listed, one.type)));
  return terms.any(matches);
}

Value Lowering::conditional(const syntax::Expr& expr, const Type* hint) {
  const Node test = condition(*expr.operands[0]);
  const auto arm = [&](bool then, const Type* wanted) {
    return only_if(then ? test : terms.negate(test), [&] { return evaluate(*expr.operands[then ? 1 : 2], wanted); });
  };
  const bool then_first = hint != nullptr || !needs_context(*expr.operands[1]);
  Value then = arm(then_first, hint);
  Value otherwise = arm(!then_first, hint != nullptr ? hint : then.type);
  if (!then_first) std::swap(then, otherwise);
  const Type* type = types.common(then.type, otherwise.type, expr.span);
  if (type == nullptr) compile::refuse_mismatch(then.type, otherwise.type, expr.operands[2]->span);
  return values.choose(test, values.convert(then, type, expr.span), values.convert(otherwise, type, expr.span));
}

// The largest type is innermost, where the most is known for narrowing it. Only ordered types must keep their order.
Value Lowering::quantifier(const syntax::Expr& expr) {
  const syntax::Expr& body = *expr.operands[0];
  Binding bound = variables(types_of(expr.binders));
  const size_t outer = frame.locals.size();
  bind(expr.binders, bound);
  Value value = expr.text == "sum" ? values.unwrap(evaluate(body), body.span) : values.boolean(condition(body));
  frame.locals.resize(outer);
  if (std::ranges::any_of(bound, [](const Value& variable) { return variable.type->symmetric >= 0; }))
    std::ranges::stable_sort(bound, {}, [](const Value& variable) { return variable.type->count(); });

  const auto over_all = [&](Node term, Node (Terms::*quantify)(Node, Node)) {
    for (size_t i = bound.size(); i-- > 0;) term = (terms.*quantify)(bound[i].term, term);
    return term;
  };
  if (expr.text == "exists") return values.boolean(over_all(value.term, &Terms::exists));
  if (expr.text == "forall") return values.boolean(terms.negate(over_all(terms.negate(value.term), &Terms::exists)));
  const Node total = over_all(value.term, &Terms::sum);
  if (!value.type->is(Kind::Duration)) return {types.basic(Kind::Int), total};
  const Node endless = terms.constant(kUnbounded);
  const Node is_endless = over_all(terms.negate(terms.less(value.term, endless)), &Terms::exists);
  return {types.basic(Kind::Duration), terms.choose(is_endless, endless, total)};
}

void Lowering::each_in_turn(const syntax::Binders& binders, const std::function<void()>& visit) {
  const std::vector<const Type*> of = types_of(binders);
  const size_t outer = frame.locals.size();
  Binding binding(of.size());
  for (Int choice = 0, choices = choices_of(terms_of(variables(of))).value(); choice < choices; ++choice) {
    machine.budget.check();
    Int rest = choice;
    for (size_t i = of.size(); i-- > 0; rest /= of[i]->count())
      binding[i] = values.constant(of[i], of[i]->range.lo + rest % of[i]->count());
    bind(binders, binding);
    visit();
    frame.locals.resize(outer);
  }
}

// Its body has effects, which no term can have, so it is unrolled.
Value Lowering::quantifier_in_turn(const syntax::Expr& expr) {
  const syntax::Expr& body = *expr.operands[0];
  if (expr.text == "count" || expr.text == "sum") {
    std::optional<Value> total;
    each_in_turn(expr.binders, [&] {
      const Value term = expr.text == "sum" ? evaluate(body) : Value{types.basic(Kind::Int), condition(body)};
      total =
          hold(values.arithmetic(Op::Add, total.value_or(values.constant(types.basic(Kind::Int), 0)), term, body.span));
    });
    return total.value();
  }
  const bool ordered =
      std::ranges::all_of(types_of(expr.binders), [](const Type* type) { return type->symmetric < 0; });
  const bool universal = expr.text == "forall";
  Node undecided = terms.truth(true);
  each_in_turn(expr.binders, [&] {
    const Node holds =
        only_if(ordered ? undecided : terms.truth(true), [&] { return values.boolean(condition(body)); }).term;
    undecided = hold(values.boolean(terms.all({undecided, universal ? holds : terms.negate(holds)}))).term;
  });
  return values.boolean(universal ? undecided : terms.negate(undecided));
}

Sentence Lowering::sentence(const syntax::Sentence& sentence) {
  name_members();
  const Scoped only_shown(mode, {});
  Sentence result;
  for (const auto& [text, value] : sentence)
    result.push_back({text, value ? values.layout(evaluate(*value)) : Layout{}});
  return result;
}

}  // namespace kr::evaluate
