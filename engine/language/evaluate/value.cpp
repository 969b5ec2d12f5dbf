// Making, converting and comparing values, as compile/convert.cpp and compile/arithmetic.cpp define it.
#include "language/evaluate/value.hpp"

#include <fmt/core.h>

namespace kr::evaluate {

Value Values::composite(const Type* type, Node term, Value::Parts parts) {
  return {type, term, std::make_shared<const Value::Parts>(std::move(parts))};
}

Value Values::first(const Type* type) {
  if (is_scalar(type)) return constant(type, first_of(type));
  const bool has_term = type->is(Kind::Optional) || type->is(Kind::Queue);
  return composite(type, has_term ? terms_.constant(0) : nullptr, [this, type](Node key) {
    return first(type->is(Kind::Struct) ? type->fields[key->value].type : type->element);
  });
}

Value Values::transformed(const Value& value, const Transform& transform) {
  const Node term = value.term != nullptr ? (*transform)(value.term) : nullptr;
  if (!value.parts) return {value.type, term};
  return composite(value.type, term, [value, transform](Node key) { return transformed(value.part(key), transform); });
}

Value Values::substitute(const Value& value, Terms::Substitution substitution) {
  if (substitution.empty()) return value;
  return transformed(
      value, std::make_shared<Transform::element_type>(
                 [this, pairs = std::move(substitution)](Node term) { return terms_.substitute(term, pairs); }));
}

Value Values::array(const Type* type, Node variable, const Value& element) {
  return composite(type, nullptr, [=, this](Node key) { return substitute(element, {{variable, key}}); });
}

Value Values::require(const Value& value, Node condition, const Span& span, std::string message) {
  if (condition->is(1)) return value;
  const Hazard* hazard = terms_.hazard({span, std::move(message)});
  return transformed(value, std::make_shared<Transform::element_type>([this, condition, hazard](Node term) {
                       return terms_.require(term, condition, hazard);
                     }));
}

Value Values::choose(Node condition, const Value& then, const Value& otherwise) {
  if (condition->op == Op::Constant) return condition->is(0) ? otherwise : then;
  const Node term = then.term != nullptr ? terms_.choose(condition, then.term, otherwise.term) : nullptr;
  if (!then.parts) return {then.type, term};
  return composite(then.type, term,
                   [=, this](Node key) { return choose(condition, then.part(key), otherwise.part(key)); });
}

Node Values::present(const Value& value) {
  if (!value.type->is(Kind::Optional)) return terms_.truth(!value.type->is(Kind::None));
  return value.type->finite_scalar ? terms_.differ(value.term, terms_.constant(value.type->range.lo)) : value.term;
}

// Meaningful only where the value is present.
Value Values::payload(const Value& optional) {
  if (!optional.type->is(Kind::Optional)) return optional;
  const Type* element = optional.type->element;
  if (!optional.type->finite_scalar) return field(optional, 0);
  return {element, element->is(Kind::Bool) ? terms_.equal(optional.term, terms_.truth(true)) : optional.term};
}

Value Values::unwrap(const Value& value, const Span& span) {
  if (!value.type->is(Kind::Optional)) return value;
  const Type* element = value.type->element;
  std::string message = fmt::format("this is none, where a {} is needed", element->name);
  if (!value.type->finite_scalar) return require(payload(value), value.term, span, std::move(message));
  return {element, terms_.check(value.term, element->range, terms_.hazard({span, std::move(message)}))};
}

Value Values::to_optional(const Value& value, const Type* type, const Span& span) {
  if (value.type->is(Kind::None)) return first(type);
  const Node some = present(value);
  Value inner = convert(payload(value), type->element, span);
  if (type->finite_scalar) return choose(some, {type, inner.term}, first(type));
  return choose(some, composite(type, terms_.truth(true), [inner](Node) { return inner; }), first(type));
}

Value Values::convert(const Value& value, const Type* type, const Span& span) {
  const Type* from = value.type;
  if (from == type) return value;
  if (type->is(Kind::Optional)) return to_optional(value, type, span);
  if (from->is(Kind::Optional)) return convert(unwrap(value, span), type, span);
  if (from->kind == type->kind && (type->is(Kind::Int) || type->is(Kind::Duration))) {
    if (!type->finite_scalar || type->range.covers(value.term->range)) return {type, value.term};
    return {type,
            terms_.check(value.term, type->range, terms_.hazard({span, " is outside the range " + type->name, from}))};
  }
  if (!from->is(Kind::Array) || !type->is(Kind::Array) || from->index != type->index)
    compile::refuse_mismatch(type, from, span);
  return composite(type, nullptr, [=, this](Node key) { return convert(value.part(key), type->element, span); });
}

Value Values::convert_or_fill(const Value& value, const Type* type, const Span& span) {
  if (compile::dimensions_of(type) <= compile::dimensions_of(value.type)) return convert(value, type, span);
  return composite(type, nullptr, [element = convert_or_fill(value, type->element, span)](Node) { return element; });
}

Node Values::optionals_equal(const Value& a, const Value& b) {
  if (!a.type->is(Kind::Optional)) return optionals_equal(b, a);
  if (b.type->is(Kind::None)) return terms_.negate(present(a));
  if (a.type->finite_scalar && is_scalar(b.type)) {
    const Int none = a.type->range.lo;
    if (b.type->is(Kind::Optional) ? b.type->range.lo == none : b.term->range.lo > none)
      return terms_.equal(a.term, b.term);
  }
  return terms_.choose(present(a), terms_.all({present(b), equal(payload(a), payload(b))}), terms_.negate(present(b)));
}

Node Values::equal(const Value& a, const Value& b) {
  if (a.type->is(Kind::Optional) || b.type->is(Kind::Optional)) return optionals_equal(a, b);
  if (a.type->is(Kind::None) != b.type->is(Kind::None)) return terms_.truth(false);
  Nodes same;
  if (a.term != nullptr) same.push_back(terms_.equal(a.term, b.term));
  for (size_t i = 0; i < a.type->fields.size(); ++i) same.push_back(equal(field(a, i), field(b, i)));
  if (a.type->index != nullptr) {
    const Node key = terms_.variable(keys_of(a.type));
    same.push_back(terms_.negate(terms_.exists(key, terms_.negate(equal(a.part(key), b.part(key))))));
  }
  return terms_.all(same);
}

Node Values::checked(Op op, Node a, Node b, const Span& span) {
  const Node result = terms_.arithmetic(op, a, b);
  if (op != Op::Div && op != Op::Mod) return result;
  return terms_.require(result, terms_.differ(b, terms_.constant(0)), terms_.hazard({span, "division by zero"}));
}

Node Values::duration_arithmetic(Op op, const Value& a, const Value& b, const Span& span) {
  const Node endless = terms_.constant(kUnbounded);
  const auto is_endless = [&](const Value& value) {
    return value.type->is(Kind::Duration) ? terms_.negate(terms_.less(value.term, endless)) : terms_.truth(false);
  };
  const Node unbounded = terms_.any({is_endless(a), is_endless(b)});
  const bool ratio = op == Op::Div && b.type->is(Kind::Duration);
  Node undefined = op == Op::Sub ? is_endless(b) : terms_.truth(false);
  if (op == Op::Mod || ratio) {
    undefined = unbounded;
  } else if (op == Op::Mul || op == Op::Div) {
    undefined = terms_.all({unbounded, terms_.less(a.type->is(Kind::Int) ? a.term : b.term, terms_.constant(1))});
  }
  return terms_.require(terms_.choose(unbounded, endless, checked(op, a.term, b.term, span)), terms_.negate(undefined),
                        terms_.hazard({span, "this has no value for an unbounded duration"}));
}

Value Values::arithmetic(Op op, const Value& a, const Value& b, const Span& span) {
  const Value left = unwrap(a, span);
  const Value right = unwrap(b, span);
  const bool timed = left.type->is(Kind::Duration) || right.type->is(Kind::Duration);
  const Type* type =
      types_.basic(timed && !(op == Op::Div && right.type->is(Kind::Duration)) ? Kind::Duration : Kind::Int);
  if (!timed || op == Op::Min || op == Op::Max) return {type, checked(op, left.term, right.term, span)};
  return {type, duration_arithmetic(op, left, right, span)};
}

}  // namespace kr::evaluate
