// Making, converting and comparing values, and arithmetic.
#include "proof/any_size/machine.hpp"

namespace kr::any_size {

using core::Op;

Value Machine::first_value(const Type* type) {
  Value value{type, {}};
  for (const Leaf& leaf : leaves(type))
    value.cells.push_back(logic.constant(leaf.type, leaf.type->finite_scalar ? leaf.type->range.lo : 0));
  return value;
}

Value Machine::part(const Value& whole, const Type* type, size_t offset) {
  const auto first = whole.cells.begin() + static_cast<std::ptrdiff_t>(offset);
  return {type, {first, first + std::ssize(leaves(type))}};
}

Term Machine::present(const Value& optional) {
  if (!optional.type->finite_scalar) return optional.scalar();
  return negation(logic.equal(optional.scalar(), first_value(optional.type).scalar()));
}

Value Machine::payload(const Value& optional) {
  const Type* element = optional.type->element;
  if (!optional.type->finite_scalar) return part(optional, element, 1);
  if (element->is(Kind::Bool)) return boolean(logic.equal(optional.scalar(), logic.number(1)));
  return {element, optional.cells};
}

Value Machine::unwrap(const Value& value) {
  if (!value.type->is(Kind::Optional)) return value;
  fail_if(negation(present(value)));
  return payload(value);
}

Value Machine::to_optional(const Value& value, const Type* type) {
  if (value.type->is(Kind::None)) return first_value(type);
  const bool optional = value.type->is(Kind::Optional);
  const Term some = optional ? present(value) : logic.truth(true);
  const auto guard = assuming(some);
  Value wrapped{type, convert(optional ? payload(value) : value, type->element).cells};
  if (!type->finite_scalar) wrapped.cells.insert(wrapped.cells.begin(), logic.truth(true));
  if (type->element->is(Kind::Bool)) wrapped.cells = {choose(wrapped.scalar(), logic.number(1), logic.number(0))};
  return select(some, wrapped, first_value(type));
}

Value Machine::convert(const Value& value, const Type* type) {
  const Type* from = value.type;
  if (from == type) return value;
  if (type->is(Kind::Optional)) return to_optional(value, type);
  if (from->is(Kind::Optional)) return convert(unwrap(value), type);
  if (type->is(Kind::Array)) {
    const Place array = hold(value);
    return tabulate(type->index, [&](const Value& i) { return convert(read(element(array, i)), type->element); });
  }
  if (from->kind != type->kind)
    throw InternalError("the encoding for any size has a " + from->name + " for a " + type->name);
  if (!from->finite_scalar || !type->range.covers(from->range)) fail_if(negation(logic.inhabits(value.scalar(), type)));
  return {type, value.cells};
}

Value Machine::convert_or_fill(const Value& value, const Type* type) {
  const auto rank = [](const Type* of) {
    int count = 0;
    for (; of->is(Kind::Array); of = of->element) ++count;
    return count;
  };
  if (rank(type) <= rank(value.type)) return convert(value, type);
  const Value filling = convert_or_fill(value, type->element);
  return tabulate(type->index, [&](const Value&) -> const Value& { return filling; });
}

Value Machine::select(const Term& condition, const Value& then, const Value& otherwise) {
  Value result{then.type, {}};
  for (size_t i = 0; i < then.cells.size(); ++i)
    result.cells.push_back(choose(condition, then.cells[i], otherwise.cells[i]));
  return result;
}

Term Machine::equal(const Value& a, const Value& b) {
  const Type* type = types.common(a.type, b.type, {});
  const Terms left = convert(a, type).cells;
  const Terms right = convert(b, type).cells;
  Term same = logic.truth(true);
  for (size_t i = 0; i < left.size(); ++i) {
    const Types& indices = leaves(type)[i].indices;
    const Terms holes = logic.holes(indices);
    same = both(same, for_all(holes, either(negation(logic.inhabit(holes, indices)), logic.equal(left[i], right[i]))));
  }
  return same;
}

Term Machine::is_unbounded(const Value& number) {
  if (!number.type->is(Kind::Duration) || number.type->finite_scalar) return logic.truth(false);
  const auto test = [&](const auto& self, const Term& term) -> Term {
    if (term.is_ite()) return choose(term.arg(0), self(self, term.arg(1)), self(self, term.arg(2)));
    // State is finite, and so is what is calculated from finite durations.
    return logic.truth(numeral(term) == kUnbounded);
  };
  return test(test, number.scalar());
}

// `unbounded` absorbs what is added to it or scales it. Anything else done with it has no answer.
Value Machine::arithmetic(Op op, const Value& a, const Value& b) {
  const Value left = unwrap(a);
  const Value right = unwrap(b);
  const bool ratio = op == Op::Div && right.type->is(Kind::Duration);
  const bool timed = !ratio && (left.type->is(Kind::Duration) || right.type->is(Kind::Duration));
  const Type* type = types.basic(timed ? Kind::Duration : Kind::Int);
  if (op == Op::Min || op == Op::Max) return {type, {calculate(op, left.scalar(), right.scalar())}};

  const Term zero = logic.number(0);
  const Term unbounded = either(is_unbounded(left), is_unbounded(right));
  if (op == Op::Div || op == Op::Mod) fail_if(logic.equal(right.scalar(), zero));
  if (op == Op::Sub) fail_if(is_unbounded(right));
  if (op == Op::Mod || ratio) {
    fail_if(unbounded);
  } else if (op == Op::Mul || op == Op::Div) {
    fail_if(both(unbounded, logic.less((left.type->is(Kind::Int) ? left : right).scalar(), logic.number(1))));
  }
  const auto finite = [&](const Value& value) { return choose(is_unbounded(value), zero, value.scalar()); };
  return {type, {choose(unbounded, logic.number(kUnbounded), calculate(op, finite(left), finite(right)))}};
}

}  // namespace kr::any_size
