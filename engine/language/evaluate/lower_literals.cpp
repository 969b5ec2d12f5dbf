// Arrays, sets and structs that are written out.
#include "language/compile/idioms.hpp"
#include "language/evaluate/lowering.hpp"

namespace kr::evaluate {
namespace {

// By halves, so that a long table makes no deep term.
Value element_among(Values& values, Terms& terms, std::span<const Value> elements, Int first, Node key) {
  if (elements.size() == 1) return elements[0];
  const size_t half = elements.size() / 2;
  const Int middle = first + static_cast<Int>(half);
  const auto lower = [&] { return element_among(values, terms, elements.first(half), first, key); };
  const auto upper = [&] { return element_among(values, terms, elements.subspan(half), middle, key); };
  const Node is_lower = terms.less(key, terms.constant(middle));
  if (is_lower->op == Op::Constant) return is_lower->is(1) ? lower() : upper();
  return values.choose(is_lower, lower(), upper());
}

}  // namespace

Value Lowering::array_of(std::vector<Value> elements, const Type* index, const Span& span) {
  const Type* shared = elements.at(0).type;
  for (const Value& element : elements) {
    const Type* both = types.common(shared, element.type, span);
    if (both == nullptr) compile::refuse_mismatch(shared, element.type, span);
    shared = both;
  }
  for (Value& element : elements) element = values.convert(element, shared, span);
  return Values::composite(types.array(index, shared, span), nullptr,
                           [this, index, all = std::move(elements)](Node key) {
                             return element_among(values, terms, all, index->range.lo, key);
                           });
}

Value Lowering::comprehension(const syntax::Expr& expr, const Type* hint) {
  const Type* wanted = compile::array_within(hint);
  const auto element = [&] { return evaluate(*expr.operands[0], wanted != nullptr ? wanted->element : nullptr); };
  const Type* index = types_of(expr.binders)[0];
  if (mode.pinning) {
    std::vector<Value> elements;
    each_in_turn(expr.binders, [&] { elements.push_back(element()); });
    return array_of(std::move(elements), index, expr.span);
  }
  const Value key = values.variable(index);
  bind(expr.binders, {&key, 1});
  const Value each = element();
  frame.locals.pop_back();
  return values.array(types.array(index, each.type, expr.span), key.term, each);
}

Value Lowering::array_literal(const syntax::Expr& expr, const Type* hint) {
  const Type* wanted = compile::array_within(hint);
  std::vector<Value> elements;
  for (const syntax::ExprPtr& element : expr.operands)
    elements.push_back(evaluate(*element, wanted != nullptr ? wanted->element : nullptr));
  const Type* index = wanted != nullptr ? wanted->index : types.range(Kind::Int, {0, std::ssize(elements) - 1});
  return array_of(std::move(elements), index, expr.span);
}

Value Lowering::set_literal(const syntax::Expr& expr, const Type* hint) {
  const Type* wanted = compile::array_within(hint);
  if (wanted == nullptr) refuse("type", "a set is not expected here, or its type is not known", expr.span);
  Nodes members;
  for (const syntax::ExprPtr& listed : expr.operands) members.push_back(evaluate_as(*listed, wanted->index).term);
  return Values::composite(wanted, nullptr, [this, members](Node key) {
    Nodes matches;
    for (const Node member : members) matches.push_back(terms.equal(key, member));
    return values.boolean(terms.any(matches));
  });
}

Value Lowering::struct_literal(const syntax::Expr& expr) {
  const Type* type = meaning(*expr.operands[0]).type;
  if (type == nullptr || !type->is(Kind::Struct)) refuse("type", "this is not a struct", expr.span);
  std::vector<Value> fields;
  for (const Type::Field& field : type->fields) {
    const auto given = std::ranges::find(expr.names, field.name, &syntax::Name::text);
    fields.push_back(given == expr.names.end()
                         ? values.first(field.type)
                         : evaluate_as(*expr.operands[given - expr.names.begin() + 1], field.type));
  }
  return Values::composite(type, nullptr, [all = std::move(fields)](Node key) { return all[key->value]; });
}

}  // namespace kr::evaluate
