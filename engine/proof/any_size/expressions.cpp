// Operators, conditionals, quantifiers and literals.
#include "proof/any_size/translator.hpp"

namespace kr::any_size {

using core::Op;

// This also bounds how deep a term can be.
constexpr size_t kMostWorkInOneStep = 30'000;

Value Translator::evaluate(const syntax::Expr& expr, const Type* hint) {
  if (++machine.work > kMostWorkInOneStep)
    refuse_construct("a step that unrolls to this much", expr.span, "quantify or loop over fewer values");
  const auto literal = [&](Kind kind, Int value) { return machine.constant(machine.types.basic(kind), value); };
  switch (expr.kind) {
    case Form::Integer: return literal(Kind::Int, expr.number);
    case Form::Duration: return literal(Kind::Duration, expr.number);
    case Form::Release: return literal(Kind::Release, expr.number);
    case Form::Boolean: return literal(Kind::Bool, expr.number);
    case Form::None: return literal(Kind::None, 0);
    case Form::String: return literal(Kind::String, ground_.pool.range(ground_.string(expr.text).scalar()).lo);
    case Form::Name:
    case Form::Member:
    case Form::Index: return machine.read(locate(expr, hint));
    case Form::Chain: return chain(expr);
    case Form::If: return conditional(expr, hint);
    case Form::Quantifier: return quantifier(expr);
    case Form::Struct: return record(expr);
    case Form::Comprehension:
    case Form::Array:
    case Form::Set: return collection(expr, hint != nullptr && hint->is(Kind::Optional) ? hint->element : hint);
    case Form::Call: return call(expr).value();
    case Form::Temporal: refuse_construct("a temporal operator", expr.span);
    case Form::Unary: break;
  }
  if (expr.text == "!") return machine.boolean(negation(condition(*expr.operands[0])));
  const Value operand = machine.unwrap(evaluate(*expr.operands[0]));
  return machine.arithmetic(Op::Sub, literal(operand.type->kind, 0), operand);
}

Value Translator::chain(const syntax::Expr& expr) {
  static const std::map<std::string, Op> operators{
      {"+", Op::Add}, {"-", Op::Sub}, {"*", Op::Mul}, {"/", Op::Div}, {"%", Op::Mod}};
  const std::string& first = expr.names[0].text;
  if (first == "&&" || first == "||" || first == "implies") return machine.boolean(connective(expr));
  if (first == "in") return machine.boolean(membership(expr));
  if (!operators.contains(first)) return machine.boolean(comparison(expr));
  Value result = evaluate(*expr.operands[0]);
  for (size_t i = 0; i < expr.names.size(); ++i)
    result = machine.arithmetic(operators.at(expr.names[i].text), result, evaluate(*expr.operands[i + 1]));
  return result;
}

Term Translator::connective(const syntax::Expr& expr) {
  const bool conjunction = expr.names[0].text == "&&";
  Term result = condition(*expr.operands[0]);
  if (expr.names[0].text == "implies") result = negation(result);
  for (size_t i = 1; i < expr.operands.size(); ++i) {
    const auto undecided = machine.assuming(conjunction ? result : negation(result));
    if (conjunction ? result.is_false() : result.is_true()) break;
    const Term next = condition(*expr.operands[i]);
    result = conjunction ? both(result, next) : either(result, next);
  }
  return result;
}

Term Translator::comparison(const syntax::Expr& expr) {
  const std::string& symbol = expr.names[0].text;
  const bool right_first = needs_context(*expr.operands[0]) && !needs_context(*expr.operands[1]);
  Value left = evaluate(*expr.operands[right_first ? 1 : 0]);
  Value right = evaluate(*expr.operands[right_first ? 0 : 1], left.type);
  if (symbol == "==") return machine.equal(left, right);
  if (symbol == "!=") return negation(machine.equal(left, right));
  if (right_first != (symbol == ">" || symbol == "<=")) std::swap(left, right);
  const Term less = logic_.less(machine.unwrap(left).scalar(), machine.unwrap(right).scalar());
  return symbol.size() == 1 ? less : negation(less);
}

Term Translator::membership(const syntax::Expr& expr) {
  const syntax::Expr& among = *expr.operands[1];
  Term found = logic_.truth(false);
  if (among.kind == Form::Set) {
    const Value one = evaluate(*expr.operands[0]);
    for (const syntax::ExprPtr& listed : among.operands)
      found = either(found, machine.equal(one, evaluate(*listed, one.type)));
    return found;
  }
  const Value all = evaluate(among);
  const Type* index = all.type->index;
  if (all.type->is(Kind::Queue)) {
    const Value one = evaluate(*expr.operands[0], all.type->element);
    for (Int i = 0; i < index->range.hi; ++i)
      found = either(found, both(machine.holds_nth(all, i), machine.equal(one, machine.nth(all, i))));
    return found;
  }
  const Value one = evaluate(*expr.operands[0], index);
  const Place set = machine.hold(all);
  const auto holds = [&](const Value& key) { return machine.read(machine.element(set, key)).scalar(); };
  if (index->symmetric >= 0) {
    const Term key = one.type->is(Kind::None) ? logic_.sorts[index->symmetric].none : one.scalar();
    return both(one.type == index ? logic_.truth(true) : logic_.inhabits(key, index), holds({index, {key}}));
  }
  for (const Value& key : machine.values_of(index)) found = either(found, both(holds(key), machine.equal(one, key)));
  return found;
}

Value Translator::conditional(const syntax::Expr& expr, const Type* hint) {
  const Term test = condition(*expr.operands[0]);
  const auto arm = [&](bool then, const Type* wanted) {
    const auto taken = machine.assuming(then ? test : negation(test));
    return evaluate(*expr.operands[then ? 1 : 2], wanted);
  };
  const bool then_first = hint != nullptr || !needs_context(*expr.operands[1]);
  Value then = arm(then_first, hint);
  Value otherwise = arm(!then_first, hint != nullptr ? hint : then.type);
  if (!then_first) std::swap(then, otherwise);
  const Type* type = machine.types.common(then.type, otherwise.type, expr.span);
  return Machine::select(test, machine.convert(then, type), machine.convert(otherwise, type));
}

void Translator::quantify(const syntax::Binders& binders, const std::function<void(const Terms&, const Term&)>& visit) {
  machine.quantify(types(binders), [&](const Values& binding, const Terms& bound, const Term& domain) {
    const Scoped locals(frame.locals, frame.locals);
    bind(binders, binding);
    visit(bound, domain);
  });
}

Value Translator::quantifier(const syntax::Expr& expr) {
  const syntax::Expr& body = *expr.operands[0];
  if (expr.text == "count" || expr.text == "sum") {
    std::optional<Value> total;
    quantify(expr.binders, [&](const Terms& bound, const Term& domain) {
      const Value each = expr.text == "sum"
                             ? machine.unwrap(evaluate(body))
                             : machine.integer(choose(condition(body), logic_.number(1), logic_.number(0)));
      if (!bound.empty() && !machine.is_unbounded(each).is_false())
        refuse_construct("a sum of durations that may be unbounded", body.span);
      const Value part{machine.types.basic(each.type->kind), {logic_.sum(bound, domain, each.scalar())}};
      total = total ? machine.arithmetic(Op::Add, *total, part) : part;
    });
    return total.value();
  }
  const bool universal = expr.text == "forall";
  Term undecided = logic_.truth(true);
  quantify(expr.binders, [&](const Terms& bound, const Term& domain) {
    const auto reached = machine.assuming(bound.empty() ? undecided : logic_.truth(true));
    const Term holds = condition(body);
    undecided = both(undecided, for_all(bound, either(negation(domain), universal ? holds : negation(holds))));
  });
  return machine.boolean(universal ? undecided : negation(undecided));
}

Value Translator::collection(const syntax::Expr& expr, const Type* hint) {
  const Type* wanted = hint != nullptr && hint->is(Kind::Array) ? hint : nullptr;
  const Type* element = wanted != nullptr ? wanted->element : nullptr;
  if (expr.kind == Form::Comprehension) {
    return machine.tabulate(types(expr.binders)[0], [&](const Value& index) {
      const Scoped locals(frame.locals, frame.locals);
      bind(expr.binders, {index});
      return evaluate(*expr.operands[0], element);
    });
  }
  const Type* index =
      wanted != nullptr ? wanted->index : machine.types.range(Kind::Int, {0, std::ssize(expr.operands) - 1});
  if (expr.kind == Form::Set) {
    const Place set = machine.hold(machine.first_value(hint));
    for (const syntax::ExprPtr& listed : expr.operands)
      machine.write(machine.element(set, evaluate(*listed, index)), machine.boolean(logic_.truth(true)), listed->span);
    return machine.read(set);
  }
  if (index->symmetric >= 0) {
    refuse_construct("a table with an entry for each " + index->name, expr.span,
                     "it fixes how many there are; choose the values in an init block");
  }
  auto next = expr.operands.begin();
  return machine.tabulate(index, [&](const Value&) { return evaluate(**next++, element); });
}

Value Translator::record(const syntax::Expr& expr) {
  Value record{meaning(*expr.operands[0]).type, {}};
  for (const Type::Field& field : record.type->fields) {
    const auto given = std::ranges::find(expr.names, field.name, &syntax::Name::text);
    const Value value = given == expr.names.end()
                            ? machine.first_value(field.type)
                            : evaluate_as(*expr.operands[given - expr.names.begin() + 1], field.type);
    record.cells.insert(record.cells.end(), value.cells.begin(), value.cells.end());
  }
  return record;
}

}  // namespace kr::any_size
